package io.evenkeel.benchmarks.origin;

import io.evenkeel.benchmarks.machine.Jdk;
import io.evenkeel.benchmarks.machine.Loopback;
import io.evenkeel.benchmarks.machine.Program;
import io.evenkeel.benchmarks.machine.Sandbox;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;

/** A running web server, and the page that it serves from the sandbox's folder. */
record Server(String name, URI page) {
  static final String ORIGIN = "origin";
  static final String BUSYBOX = "busybox httpd";
  static final String NGINX = "nginx";
  static final Program BUSYBOX_PROGRAM = new Program("busybox", "busybox");
  static final Program NGINX_PROGRAM = new Program("nginx", "nginx-light");
  static final int PAGE_BYTES = 1024;

  private static final String PAGE = "page.html";
  private static final String NGINX_CONFIGURATION =
      """
      daemon off;
      # A lone worker keeps the caller's user, and so can read the scratch files.
      master_process off;
      pid nginx.pid;
      error_log stderr;
      events {}
      http {
        access_log off;
        # The built-in paths are outside the scratch directory.
        client_body_temp_path temp;
        proxy_temp_path temp;
        fastcgi_temp_path temp;
        uwsgi_temp_path temp;
        scgi_temp_path temp;
        server { listen %s; root .; }
      }
      """;

  static List<Server> startAll(Sandbox sandbox, Path originJar)
      throws IOException, InterruptedException {
    String root = sandbox.write(PAGE, "x".repeat(PAGE_BYTES)).resolveSibling(".").toString();
    Loopback loopback = new Loopback();
    String origin = loopback.freeAddress();
    String busybox = loopback.freeAddress();
    String nginx = loopback.freeAddress();
    String originPort = origin.substring(origin.indexOf(':') + 1);
    // Or it would read the machine's own.
    String busyboxFile = sandbox.write("httpd.conf", "").toString();
    String nginxFile = sandbox.write("nginx.conf", NGINX_CONFIGURATION.formatted(nginx)).toString();
    return List.of(
        start(
            sandbox,
            ORIGIN,
            origin,
            List.of(
                Jdk.tool("java"),
                "-jar",
                originJar.toString(),
                "--port",
                originPort,
                "--root",
                root)),
        start(
            sandbox,
            BUSYBOX,
            busybox,
            List.of(
                BUSYBOX_PROGRAM.path(),
                "httpd",
                "-f",
                "-p",
                busybox,
                "-h",
                root,
                "-c",
                busyboxFile)),
        start(
            sandbox,
            NGINX,
            nginx,
            List.of(NGINX_PROGRAM.path(), "-p", root + "/", "-c", nginxFile)));
  }

  private static Server start(Sandbox sandbox, String name, String address, List<String> command)
      throws IOException, InterruptedException {
    URI page = URI.create("http://" + address + "/" + PAGE);
    sandbox.start(name, command).awaitAnswer(page);
    return new Server(name, page);
  }
}
