package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.machine.Child;
import io.evenkeel.benchmarks.machine.Program;
import io.evenkeel.benchmarks.machine.Sandbox;
import io.evenkeel.benchmarks.tls.Tls;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

/** nginx as an HTTP proxy. */
final class NginxProxy implements Contender {
  static final String NAME = "nginx";

  /** The default buffers of 4 KiB would cost many more system calls. */
  private static final String LARGE_BUFFERS = "proxy_buffer_size 64k; proxy_buffers 8 64k;";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Program> programs() {
    return List.of(Nginx.PROGRAM);
  }

  @Override
  public String version(Sandbox sandbox) throws IOException, InterruptedException {
    return sandbox.versionFrom(Nginx.PROGRAM.path(), "-v");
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
          location / {
            proxy_pass http://origins;
            # Without these two, every request opens an upstream connection.
            proxy_http_version 1.1;
            proxy_set_header Connection "";
            proxy_set_header Host $http_host;
            proxy_set_header X-Forwarded-For $remote_addr;
            proxy_set_header X-Forwarded-Proto $scheme;
            # The others never spool a body to disk.
            proxy_max_temp_file_size 0;
          }
        }
        """
            .formatted(
                servers,
                listen(rig, workload, address),
                workload.hasLargeBodies() ? LARGE_BUFFERS : "");
    return rig.startMeasured(NAME, Nginx.command(rig.sandbox(), NAME, directives));
  }

  private static String listen(Rig rig, Workload workload, String address) {
    if (!workload.usesTls()) {
      return "listen " + address + ";";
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
