package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.machine.Program;
import io.evenkeel.benchmarks.machine.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** What nginx needs both as an origin and as a proxy. */
public final class Nginx {
  public static final Program PROGRAM = new Program("nginx", "nginx-light");

  private static final String CONFIGURATION =
      """
      daemon off;
      # A lone worker keeps the caller's user, and so can read the scratch files.
      master_process off;
      # Some builds look up the group "nobody", which Debian lacks, though no worker changes to it.
      user nobody nogroup;
      pid %s.pid;
      error_log stderr;
      events { worker_connections 16384; }
      http {
        access_log off;
        # By default a connection is closed after 1,000 requests.
        keepalive_requests 1000000000;
        # The built-in paths are outside the scratch directory.
        client_body_temp_path temp;
        proxy_temp_path temp;
        fastcgi_temp_path temp;
        uwsgi_temp_path temp;
        scgi_temp_path temp;
      %s}
      """;

  private Nginx() {}

  /** Writes a configuration around the given directives, and returns the command that serves it. */
  static List<String> command(Sandbox sandbox, String name, String httpDirectives)
      throws IOException, InterruptedException {
    return command(sandbox, PROGRAM.path(), name, httpDirectives);
  }

  /** As above, for another build of nginx than the one on the path. */
  public static List<String> command(
      Sandbox sandbox, String program, String name, String httpDirectives)
      throws IOException, InterruptedException {
    Path file = sandbox.write(name + ".conf", CONFIGURATION.formatted(name, httpDirectives));
    return List.of(program, "-e", "stderr", "-p", file.getParent() + "/", "-c", file.toString());
  }
}
