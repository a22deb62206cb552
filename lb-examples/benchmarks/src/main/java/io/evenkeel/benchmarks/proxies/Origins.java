package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.machine.Child;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;

/** Three nginx processes that serve one body. */
record Origins(List<String> addresses, List<Child> processes) implements AutoCloseable {
  private static final int COUNT = 3;
  private static final String BODY_FILE = "body";
  static final String PATH = "/" + BODY_FILE;

  static Origins start(Rig rig, int bodyBytes) throws IOException, InterruptedException {
    rig.sandbox().write(BODY_FILE, "x".repeat(bodyBytes));
    List<String> addresses = new ArrayList<>();
    List<Child> processes = new ArrayList<>();
    for (int i = 1; i <= COUNT; i++) {
      String name = "origin" + i;
      String address = rig.loopback().freeAddress();
      String directives =
          """
          open_file_cache max=8;
          server {
            # A proxy with thousands of clients dials in bursts.
            listen %s backlog=4096;
            location = /%s { root .; }
            location / { return 404; }
          }
          """
              .formatted(address, BODY_FILE);
      Child process = rig.startOnLoadCore(name, Nginx.command(rig.sandbox(), name, directives));
      process.awaitAnswer(bodyAt("http", address));
      addresses.add(address);
      processes.add(process);
    }
    return new Origins(addresses, processes);
  }

  /** The body's URL, at an origin or at a proxy before them. */
  static URI bodyAt(String scheme, String address) {
    return URI.create(scheme + "://" + address + PATH);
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
