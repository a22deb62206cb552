package io.evenkeel.benchmarks.soak;

import static java.time.Duration.ofSeconds;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;

/** Does harm, to one origin at a time so that the others can always serve. */
final class Faults {
  /** Longer than the gateway's response timeout, and than its probes need to notice. */
  private static final Duration OUTAGE = ofSeconds(3);

  private static final Duration CALM = ofSeconds(1);

  private final SoakedGateway gateway;
  private final List<OriginProcess> origins;
  private final SplittableRandom random = new SplittableRandom(1);
  private int kills;
  private int pauses;

  Faults(SoakedGateway gateway, List<OriginProcess> origins) {
    this.gateway = gateway;
    this.origins = origins;
  }

  /** Kills or pauses an origin, reloads in the midst of that, and brings the origin back. */
  void strike() throws IOException, InterruptedException {
    OriginProcess victim = origins.get(random.nextInt(origins.size()));
    Thread.sleep(CALM.toMillis());
    gateway.reload();
    if (kills == pauses) {
      kills++;
      victim.process().kill();
      endure();
      victim.start();
    } else {
      pauses++;
      victim.process().signal("STOP");
      endure();
      victim.process().signal("CONT");
    }
    Thread.sleep(CALM.toMillis());
  }

  private void endure() throws IOException, InterruptedException {
    long beforeReload = random.nextLong(OUTAGE.toMillis());
    Thread.sleep(beforeReload);
    gateway.reload();
    Thread.sleep(OUTAGE.toMillis() - beforeReload);
  }

  String summary() throws IOException {
    return "%d kills, %d pauses, %d reloads"
        .formatted(kills, pauses, gateway.logLines("Reloaded").size());
  }
}
