package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.gateway.GatewayJar;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say which gateways to measure, and for how long. */
public final class ComparisonOptions {
  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "Rounds for each proxy (default: ${DEFAULT-VALUE}).")
  int rounds = 12; // Two, three or four proxies then take every place equally often.

  @Option(
      names = "--warm-up",
      paramLabel = "SECONDS",
      description = "Load given to each JVM's JIT first (default: ${DEFAULT-VALUE}).")
  int warmUpSeconds = 25;

  @Mixin GatewayJar jar = new GatewayJar();

  @Option(
      names = "--also-transport",
      split = ",",
      paramLabel = "NAME",
      description = "Measure the gateway on these transports too, as gateway-NAME.")
  List<String> otherTransports = new ArrayList<>();

  @Option(
      names = "--also-jar",
      paramLabel = "FILE",
      description = "Measure this gateway too, as gateway-jar2 and so on. May be repeated.")
  List<Path> otherJars = new ArrayList<>();

  @Option(
      names = "--also-jvm-flags",
      paramLabel = "FLAGS",
      description =
          "Measure the gateway with these space-separated flags too, as gateway-flags2 and so on. May be repeated.")
  List<String> otherJvmFlags = new ArrayList<>();

  @Option(
      names = "--also-pool",
      paramLabel = "KEYS",
      description =
          "Measure the gateway with these keys in its pool too, as gateway-pool2 and so on. May be repeated.")
  List<String> otherPools = new ArrayList<>();

  /** The gateway, and then each variant, which differs from it in one thing. */
  List<Gateway> gateways() {
    List<Gateway> gateways = new ArrayList<>();
    gateways.add(new Gateway(Gateway.NAME, jar, warmUpSeconds));
    for (String transport : otherTransports.stream().distinct().toList()) {
      gateways.add(variant(transport, jar.withTransport(transport)));
    }
    for (int i = 0; i < otherJars.size(); i++) {
      gateways.add(variant("jar" + (i + 2), jar.withJar(otherJars.get(i))));
    }
    for (int i = 0; i < otherJvmFlags.size(); i++) {
      List<String> flags = words(otherJvmFlags.get(i));
      gateways.add(variant("flags" + (i + 2), jar.withJvmFlags(flags)));
    }
    for (int i = 0; i < otherPools.size(); i++) {
      gateways.add(variant("pool" + (i + 2), jar).withPoolSettings(otherPools.get(i)));
    }
    return gateways;
  }

  /** Half as many, where a round takes longer than a second or settles sooner. */
  int longRounds() {
    return (rounds + 1) / 2;
  }

  static List<String> words(String flags) {
    return Stream.of(flags.split(" ", -1)).filter(word -> !word.isEmpty()).toList();
  }

  private Gateway variant(String suffix, GatewayJar changed) {
    return new Gateway(Gateway.NAME + "-" + suffix, changed, warmUpSeconds);
  }
}
