package io.evenkeel.embedding.custom;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.health.HealthCheck;
import io.evenkeel.core.health.Probe;
import io.evenkeel.core.health.ProbeResult;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.Upstream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ReplicaLagCheckTest {
  private static final Upstream REPLICA = Upstream.of("replica.test:5432");

  private final VirtualTime time = new VirtualTime();
  private CompletableFuture<Duration> lag = completedFuture(Duration.ZERO);
  private final ReplicaLagCheck check = new ReplicaLagCheck(replica -> lag, ofSeconds(1));

  @Test
  void passesUpToTheLimitAndThenSaysHowFarBehind() {
    assertThat(probe(ofSeconds(1)).isHealthy()).isTrue();
    assertThat(probe(ofMillis(1001)).isHealthy()).isFalse();
    assertThat(probe(ofMillis(1001)).reason()).isEqualTo("1001 ms behind its primary");
  }

  @Test
  void aReplicaLeavesThePoolWhileItLags() {
    Member replica = pooled();
    lag = completedFuture(ofSeconds(9));
    time.advance(ofSeconds(30));
    assertThat(replica.isUsable()).isFalse();
    lag = completedFuture(Duration.ZERO);
    time.advance(ofSeconds(30));
    assertThat(replica.isUsable()).isTrue();
  }

  @Test
  void soDoesOneThatNeverAnswers() {
    Member replica = pooled();
    lag = new CompletableFuture<>();
    time.advance(ofSeconds(30));
    assertThat(replica.isUsable()).isFalse();
  }

  private ProbeResult probe(Duration behind) {
    lag = completedFuture(behind);
    return check.check(Probe.of(REPLICA, ofSeconds(2))).toCompletableFuture().join();
  }

  private Member pooled() {
    UpstreamPool pool =
        UpstreamPool.builder("replicas")
            .upstreams(List.of(REPLICA))
            .healthCheck(HealthCheck.of(check))
            .scheduler(time)
            .clock(time::nanoTime)
            .build();
    time.runDue();
    return pool.members().get(0);
  }
}
