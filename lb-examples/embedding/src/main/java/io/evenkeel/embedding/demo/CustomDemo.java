package io.evenkeel.embedding.demo;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.health.HealthCheck;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.embedding.custom.OwnServersFirst;
import io.evenkeel.embedding.custom.ReplicaLagCheck;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs in virtual time, and opens no socket. */
final class CustomDemo {
  private CustomDemo() {}

  static void run() {
    Upstream own = Upstream.of("own.test:5432").withLabel(OwnServersFirst.OWNER, "blue");
    Map<Upstream, Duration> lags = new HashMap<>();
    var check =
        new ReplicaLagCheck(
            replica -> completedFuture(lags.getOrDefault(replica, Duration.ZERO)),
            Duration.ofSeconds(1));
    VirtualTime time = new VirtualTime();
    try (UpstreamPool pool =
        UpstreamPool.builder("replicas")
            .upstreams(List.of(own, Upstream.of("shared.test:5432")))
            .balancer(new OwnServersFirst(Balancer.leastConnections()))
            .healthCheck(HealthCheck.of(check))
            .scheduler(time)
            .clock(time::nanoTime)
            .build()) {
      time.runDue();
      show(pool, "blue");
      show(pool, "green");
      lags.put(own, Duration.ofSeconds(9));
      time.advance(Duration.ofMinutes(1));
      System.out.println(own.authority() + ": " + pool.members().get(0).reason());
      show(pool, "blue");
    }
  }

  private static void show(UpstreamPool pool, String tenant) {
    LeaseRequest request = LeaseRequest.any().withAttribute(OwnServersFirst.TENANT, tenant);
    try (Lease lease = pool.tryAcquire(request).orElseThrow()) {
      System.out.println(tenant + " reads from " + lease.upstream().authority());
    }
  }
}
