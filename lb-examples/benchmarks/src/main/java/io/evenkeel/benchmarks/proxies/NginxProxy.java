package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.machine.Child;
import io.evenkeel.benchmarks.machine.Program;
import io.evenkeel.benchmarks.machine.Sandbox;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

/** nginx as an HTTP proxy. */
final class NginxProxy implements Contender {
  static final String NAME = "nginx";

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
          listen %s;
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
            .formatted(servers, address);
    return rig.startMeasured(NAME, Nginx.command(rig.sandbox(), NAME, directives));
  }
}
