package io.evenkeel.benchmarks.faults;

import io.evenkeel.benchmarks.gateway.GatewayJar;
import io.evenkeel.benchmarks.machine.Program;
import io.evenkeel.benchmarks.machine.Sandbox;
import io.evenkeel.benchmarks.proxies.Nginx;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** A proxy as a careful operator would set it up, short of knowing the origins' capacity. */
record Proxy(String name, Launcher launcher) {
  private static final Program HAPROXY = new Program("haproxy", "haproxy");
  static final List<Program> PROGRAMS = List.of(HAPROXY, Nginx.PROGRAM);

  interface Launcher {
    List<String> command(Sandbox sandbox, String address, List<String> origins)
        throws IOException, InterruptedException;
  }

  static Proxy haproxy() {
    String configuration =
        """
        global
          nbthread 1
          maxconn 4000
        defaults
          mode http
          timeout connect 2s
          timeout client 75s
          timeout server 60s
          timeout check 1s
          option redispatch 1
          option abortonclose
        listen proxy
          bind %s
          balance leastconn
          http-reuse always
          option httpchk GET /
          default-server check inter 1s observe layer7 error-limit 5 on-error mark-down
        %s
        """;
    return new Proxy(
        "HAProxy",
        (sandbox, address, origins) -> {
          String servers = each(origins, it -> "server " + it.replace(':', '-') + " " + it + "\n");
          Path file = sandbox.write("haproxy.cfg", configuration.formatted(address, servers));
          return List.of(HAPROXY.path(), "-db", "-f", file.toString());
        });
  }

  static Proxy nginx(String name, String program, String strategy) {
    String directives =
        """
        upstream origins { %s; %s keepalive 256; }
        server {
          listen %s;
          location / {
            proxy_pass http://origins;
            proxy_http_version 1.1;
            proxy_set_header Connection "";
          }
        }
        """;
    return new Proxy(
        name,
        (sandbox, address, origins) ->
            Nginx.command(
                sandbox,
                program,
                "nginx-" + address.replace(':', '-'),
                directives.formatted(
                    strategy, each(origins, it -> "server " + it + ";"), address)));
  }

  static Proxy gateway(String name, GatewayJar jar, String settings) {
    String configuration =
        """
        listeners: [{bind: "%s", pool: origins}]
        pools:
          origins: {upstreams: [%s], health-check: {path: /, interval: 1s, timeout: 1s}, %s}
        """;
    return new Proxy(
        name,
        (sandbox, address, origins) -> {
          String text =
              configuration.formatted(address, each(origins, it -> '"' + it + "\","), settings);
          Path file = sandbox.write("gateway-" + address.replace(':', '-') + ".yaml", text);
          // The optimising compiler would take the cores from the origins and the clients.
          return jar.command(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"), file, 1);
        });
  }

  static List<String> versions(Sandbox sandbox) throws IOException, InterruptedException {
    return List.of(
        "haproxy " + sandbox.versionFrom(HAPROXY.path(), "-v"),
        "nginx " + sandbox.versionFrom(Nginx.PROGRAM.path(), "-v"));
  }

  private static String each(List<String> origins, UnaryOperator<String> line) {
    return origins.stream().map(line).collect(Collectors.joining(" "));
  }
}
