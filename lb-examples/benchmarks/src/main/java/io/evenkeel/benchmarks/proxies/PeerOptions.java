package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.gateway.SpringApplication;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The options of the {@code proxies} subcommand that add a peer which must be built or fetched
 * first.
 */
public final class PeerOptions {
  /** It has far more code to compile than the other JVMs, and serves fewer requests a second. */
  private static final int SPRING_WARM_UPS = 3;

  @Option(
      names = "--newer-nginx",
      paramLabel = "FILE",
      description = "Measure the nginx at this path too.")
  @Nullable Path newerNginx;

  @Option(
      names = "--spring",
      description = "Measure Spring Cloud Gateway too. Build it with -Pspring.")
  boolean spring;

  List<Contender> peers(int warmUpSeconds) {
    List<Contender> peers = new ArrayList<>(List.of(new Haproxy(), new NginxProxy()));
    if (newerNginx != null) {
      if (!Files.isRegularFile(newerNginx) || !Files.isExecutable(newerNginx)) {
        throw new IllegalArgumentException(
            "--newer-nginx: '" + newerNginx + "' is not the path of a program");
      }
      peers.add(new NginxProxy(newerNginx));
    }
    peers.add(new VertxProxy(warmUpSeconds));
    if (spring) {
      peers.add(
          new SpringGateway(
              SpringApplication.find().withoutEvenkeel(), SPRING_WARM_UPS * warmUpSeconds));
    }
    return peers;
  }
}
