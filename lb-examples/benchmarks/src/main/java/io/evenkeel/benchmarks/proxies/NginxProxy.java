package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.machine.Child;
import io.evenkeel.benchmarks.machine.Program;
import io.evenkeel.benchmarks.machine.Sandbox;
import io.evenkeel.benchmarks.tls.Tls;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * nginx as an HTTP proxy.
 *
 * @param other the program of another build than the one on the path, or null
 */
record NginxProxy(@Nullable Path other) implements Contender {
  static final String NAME = "nginx";
  static final String NEWER = "nginx-newer";

  private static final String HTTP =
      """
      proxy_pass http://origins;
      # Without these two, every request opens an upstream connection.
      proxy_http_version 1.1;
      proxy_set_header Connection "";
      proxy_set_header Host $http_host;
      proxy_set_header X-Forwarded-For $remote_addr;
      proxy_set_header X-Forwarded-Proto $scheme;
      # The others never spool a body to disk.
      proxy_max_temp_file_size 0;
      """;

  private static final String GRPC =
      """
      grpc_pass grpc://origins;
      grpc_set_header X-Forwarded-For $remote_addr;
      grpc_set_header X-Forwarded-Proto $scheme;
      """;

  /** The default buffers of 4 KiB would cost many more system calls. */
  private static final String LARGE_BUFFERS = "proxy_buffer_size 64k; proxy_buffers 8 64k;";

  NginxProxy() {
    this(null);
  }

  @Override
  public String name() {
    return other == null ? NAME : NEWER;
  }

  @Override
  public String kind() {
    return NAME;
  }

  private String program() {
    return other == null ? Nginx.PROGRAM.path() : other.toAbsolutePath().toString();
  }

  @Override
  public List<Program> programs() {
    return List.of(Nginx.PROGRAM);
  }

  @Override
  public String version(Sandbox sandbox) throws IOException, InterruptedException {
    return sandbox.versionFrom(program(), "-v");
  }

  @Override
  public Child start(Rig rig, Workload workload, String address, List<String> origins)
      throws IOException, InterruptedException {
    String servers =
        origins.stream().map(origin -> "server " + origin + ";").collect(Collectors.joining(" "));
    String directives =
        """
        upstream origins {
          least_conn;
          %s
          keepalive 256;
          keepalive_requests 1000000000;
        }
        server {
          %s
          %s
          location / { %s }
        }
        """
            .formatted(
                servers,
                listen(rig, workload, address),
                workload.hasLargeBodies() ? LARGE_BUFFERS : "",
                workload.isGrpc() ? GRPC : HTTP);
    return rig.startMeasured(name(), Nginx.command(rig.sandbox(), program(), name(), directives));
  }

  private static String listen(Rig rig, Workload workload, String address) {
    if (!workload.usesTls()) {
      return "listen " + address + (workload.isGrpc() ? " http2;" : ";");
    }
    return """
        listen %s ssl http2;
        ssl_certificate "%s";
        ssl_certificate_key "%s";
        ssl_protocols %s;
        ssl_conf_command Ciphersuites %s;
        """
        .formatted(
            address, rig.certificate().file(), rig.certificate().key(), Tls.VERSION, Tls.CIPHER);
  }
}
