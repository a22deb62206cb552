package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.load.GrpcLoad;
import io.evenkeel.benchmarks.machine.Child;
import io.evenkeel.benchmarks.machine.Program;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;

/** Three processes that serve one body: nginx, or for gRPC nghttpd. */
record Origins(List<String> addresses, List<Child> processes) implements AutoCloseable {
  private static final int COUNT = 3;
  private static final String BODY_FILE = "body";
  static final String PATH = "/" + BODY_FILE;

  /** nghttpd finds the content type by the file's extension. */
  static final String GRPC_PATH = "/call.grpc";

  static final Program NGHTTPD = new Program("nghttpd", "nghttp2-server");

  static Origins start(Rig rig, Workload workload) throws IOException, InterruptedException {
    rig.sandbox().write(BODY_FILE, "x".repeat(workload.bodyBytes()));
    List<String> addresses = new ArrayList<>();
    List<Child> processes = new ArrayList<>();
    for (int i = 1; i <= COUNT; i++) {
      String name = "origin" + i;
      String address = rig.loopback().freeAddress();
      URI url = workload.urlAt(address);
      Child process =
          rig.startOnLoadCore(
              name, workload.isGrpc() ? nghttpd(rig, url) : nginx(rig, name, address));
      process.awaitListening(url);
      addresses.add(address);
      processes.add(process);
    }
    return new Origins(addresses, processes);
  }

  private static List<String> nginx(Rig rig, String name, String address)
      throws IOException, InterruptedException {
    String directives =
        """
        open_file_cache max=8;
        server {
          # A proxy with thousands of clients dials in bursts.
          listen %s backlog=4096;
          # A POST gets the file too.
          location = /%s { root .; error_page 405 =200 $uri; }
          location / { return 404; }
        }
        """
            .formatted(address, BODY_FILE);
    return Nginx.command(rig.sandbox(), name, directives);
  }

  private static List<String> nghttpd(Rig rig, URI url) throws IOException, InterruptedException {
    rig.sandbox().write(GRPC_PATH.substring(1), GrpcLoad.MESSAGE);
    return List.of(
        NGHTTPD.path(),
        "--no-tls",
        "--no-content-length",
        "--trailer=grpc-status: 0",
        "--mime-types-file=" + rig.sandbox().write("mime.types", "application/grpc grpc\n"),
        "--address=" + url.getHost(),
        Integer.toString(url.getPort()));
  }

  /** A proxy would hide an origin's death by retrying, and be charged for the retries. */
  void requireAlive() throws IOException {
    for (Child process : processes) {
      process.requireAlive();
    }
  }

  @Override
  public void close() {
    processes.forEach(Child::close);
  }
}
