package io.evenkeel.benchmarks.soak;

import static java.time.Duration.ofSeconds;

import io.evenkeel.benchmarks.machine.BenchmarkException;
import io.evenkeel.benchmarks.machine.Jvm;
import io.evenkeel.benchmarks.machine.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Measures the gateway from outside: through /proc, jcmd and its status route. */
record FootprintMeter(Sandbox sandbox, SoakedGateway gateway) {
  private static final Duration REST_LIMIT = ofSeconds(20);

  /** Waits for the gateway to be back at the sockets it began with, but measures it either way. */
  Footprint atRest(Footprint fresh) throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (sockets(descriptors()) > fresh.sockets()
        && System.nanoTime() - start < REST_LIMIT.toNanos()) {
      Thread.sleep(100);
    }
    return now();
  }

  Footprint now() throws IOException, InterruptedException {
    // The histogram forces a full collection. Netty reports the leaks that this uncovers when it
    // next allocates a buffer, which the status request makes it do.
    Jvm jvm = new Jvm(sandbox, gateway.process());
    long heap = jvm.liveHeapBytes();
    long direct = jvm.directBytes();
    List<String> open = descriptors();
    long inFlight = sum("\"inFlight\":(-?\\d+)", gateway.admin("GET", "/status"));
    return new Footprint(inFlight, sockets(open), open.size(), heap / 1024, direct / 1024);
  }

  /** Those that outlast a few looks, which a probe's socket does not. */
  private List<String> descriptors() throws IOException, InterruptedException {
    List<String> lasting = openNow();
    for (int look = 0; look < 4; look++) {
      Thread.sleep(100);
      lasting.retainAll(openNow());
    }
    return lasting;
  }

  private List<String> openNow() throws IOException {
    gateway.process().requireAlive();
    List<String> targets = new ArrayList<>();
    try (var links = Files.newDirectoryStream(Path.of("/proc/" + gateway.process().pid(), "fd"))) {
      for (Path link : links) {
        try {
          targets.add(Files.readSymbolicLink(link).toString());
        } catch (NoSuchFileException expected) {
          // Closed since it was listed.
        }
      }
    }
    return targets;
  }

  private static long sockets(List<String> descriptors) {
    return descriptors.stream().filter(target -> target.startsWith("socket:")).count();
  }

  /** Signs are dropped, so that a count below zero cannot hide one above. */
  private static long sum(String pattern, String text) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .mapToLong(match -> Math.abs(Long.parseLong(match.group(1))))
        .reduce(Long::sum)
        .orElseThrow(() -> new BenchmarkException("Found no " + pattern + " in:\n" + text));
  }
}
