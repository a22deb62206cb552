package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.gateway.GatewayJar;
import io.evenkeel.benchmarks.load.Tokens;
import io.evenkeel.benchmarks.machine.Child;
import io.evenkeel.benchmarks.machine.Cores;
import io.evenkeel.benchmarks.machine.Sandbox;
import io.evenkeel.benchmarks.tls.Certificate;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/**
 * Evenkeel's gateway with its default settings.
 *
 * @param routing the listener's one line of YAML that leads to the pool {@code origins}
 * @param poolSettings more keys of the pool, as in a YAML flow mapping
 * @param maxConnections the listener's limit, or 0 for the default
 */
record Gateway(
    String name,
    GatewayJar jar,
    int warmUpSeconds,
    String routing,
    int maxConnections,
    String poolSettings)
    implements Contender {
  static final String NAME = "gateway";

  private static final String TOKEN_FILTERS =
      """
      filters: [{jwt: {jwks: %s, issuer: "%s", audience: %s}}, \
      {request-headers: {set: {x-user: "{jwt.sub}"}, remove: [authorization]}}, \
      {response-headers: {set: {x-frame-options: DENY}}}]"""
          .formatted(Tokens.KEY_SET_FILE, Tokens.ISSUER, Tokens.AUDIENCE);

  Gateway(String name, GatewayJar jar, int warmUpSeconds) {
    this(name, jar, warmUpSeconds, "pool: origins", 0, "");
  }

  Gateway withRouting(String routing) {
    return new Gateway(name, jar, warmUpSeconds, routing, maxConnections, poolSettings);
  }

  Gateway withPoolSettings(String settings) {
    return new Gateway(name, jar, warmUpSeconds, routing, maxConnections, settings);
  }

  /**
   * The default limit follows the heap and the limit on open files, and could close some of these
   * clients. This one is twice their number, since those of the last round may still be closing.
   */
  Gateway withRoomFor(int clients) {
    return new Gateway(name, jar, warmUpSeconds, routing, 2 * clients, poolSettings);
  }

  Gateway withJvmFlags(List<String> flags) {
    return new Gateway(
        name, jar.withJvmFlags(flags), warmUpSeconds, routing, maxConnections, poolSettings);
  }

  @Override
  public String kind() {
    return NAME;
  }

  @Override
  public String version(Sandbox sandbox) throws IOException, InterruptedException {
    return jar.describe(sandbox);
  }

  @Override
  public Child start(Rig rig, Workload workload, String address, List<String> origins)
      throws IOException, InterruptedException {
    return start(
        rig,
        workload,
        address,
        origins,
        file -> Cores.pin(rig.cores().measured(), jar.command(List.of(), file, 1)));
  }

  /** Starts it with the command that the function makes for its configuration file. */
  Child start(
      Rig rig,
      Workload workload,
      String address,
      List<String> origins,
      Function<Path, List<String>> command)
      throws IOException, InterruptedException {
    // Without an admin listener the gateway would keep no meters.
    String admin = rig.loopback().freeAddress();
    String configuration =
        """
        listeners:
          - bind: %s
            protocol: %s
            %s
            %s
            %s
        pools:
          origins: {upstreams: ["%s"], %s}
        admin:
          bind: %s
        """
            .formatted(
                address,
                workload.protocol() == Workload.Protocol.TCP ? "tcp" : "http",
                routing + (workload.checksTokens() ? "\n    " + TOKEN_FILTERS : ""),
                maxConnections == 0 ? "" : "max-connections: " + maxConnections,
                workload.usesTls() ? tls(rig.certificate()) : "",
                String.join("\", \"", origins),
                (workload.isGrpc() ? "protocol: h2, " : "") + poolSettings,
                admin);
    Path file = rig.sandbox().write("gateway.yaml", configuration);
    Child process = rig.sandbox().start(name, command.apply(file));
    process.awaitAnswer(URI.create("http://" + admin + "/ready"));
    return process;
  }

  private static String tls(Certificate certificate) {
    return "tls: {certificate: %s, key: %s}"
        .formatted(certificate.file().getFileName(), certificate.key().getFileName());
  }
}
