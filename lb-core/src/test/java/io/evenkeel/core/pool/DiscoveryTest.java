package io.evenkeel.core.pool;

import static io.evenkeel.core.Pools.leaseOn;
import static io.evenkeel.core.Pools.member;
import static io.evenkeel.core.Pools.pool;
import static io.evenkeel.core.Pools.up;
import static io.evenkeel.core.Pools.ups;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.evenkeel.core.Pools;
import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.discovery.Discovery;
import io.evenkeel.core.health.HealthCheck;
import io.evenkeel.core.testing.ScriptedHealthChecker;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.Upstream;
import java.util.List;
import org.junit.jupiter.api.Test;

class DiscoveryTest {
  private static final class Registry implements Discovery {
    Feed feed;
    int starts;
    int stops;

    @Override
    public void start(Feed feed) {
      this.feed = feed;
      starts++;
      feed.onClose(() -> stops++);
    }
  }

  private final VirtualTime time = new VirtualTime();
  private final Registry registry = new Registry();
  private final UpstreamPool pool = pool(time, "seed").discovery(registry).build();

  private static List<String> names(UpstreamPool pool) {
    return pool.members().stream().map(it -> Pools.name(it.upstream())).toList();
  }

  @Test
  void listedUpstreamsServeUntilTheFirstAnswer() {
    assertThat(Pools.sequence(pool, 1)).containsExactly("seed");
    assertThat(pool.ready()).isNotDone();
    registry.feed.update(ups("a b"));
    assertThat(names(pool)).containsExactly("a", "b");
    assertThat(pool.ready()).isCompleted();
  }

  @Test
  void aFailureKeepsTheMembersAndEndsTheWait() {
    registry.feed.failed("no answer");
    assertThat(names(pool)).containsExactly("seed");
    assertThat(pool.ready()).isCompleted();
  }

  @Test
  void aDiscoveryThatThrowsHasFailed() {
    UpstreamPool broken =
        pool(time, "seed")
            .discovery(
                feed -> {
                  throw new IllegalStateException("broken");
                })
            .build();
    assertThat(names(broken)).containsExactly("seed");
    assertThat(broken.ready()).isCompleted();
  }

  @Test
  void aDiscoveryMayAnswerAsItStarts() {
    assertThat(names(pool(time, "").discovery(feed -> feed.update(ups("a"))).build()))
        .containsExactly("a");
  }

  @Test
  void aMemberThatStaysKeepsItsCountAndTheFirstOfTwoAlikeCounts() {
    registry.feed.update(ups("a b"));
    leaseOn(pool, "a");
    registry.feed.update(ups("a=3 c a=5"));
    assertThat(names(pool)).containsExactly("a", "c");
    assertThat(member(pool, "a").inFlight()).isEqualTo(1);
    assertThat(member(pool, "a").upstream().weight()).isEqualTo(3);
  }

  @Test
  void readinessWaitsForTheProbesOfWhatWasDiscovered() {
    HealthCheck check =
        HealthCheck.builder()
            .timeout(ofSeconds(2))
            .build(new ScriptedHealthChecker().hang(up("a")));
    UpstreamPool probed = pool(time, "").healthCheck(check).discovery(registry).build();
    registry.feed.update(ups("a"));
    time.advance(ofSeconds(1));
    assertThat(probed.ready()).isNotDone();
    time.advance(ofSeconds(2));
    assertThat(probed.ready()).isCompleted();
  }

  @Test
  void theSameDiscoveryRunsOnThroughAReconfiguration() {
    registry.feed.update(ups("a"));
    pool.reconfigure(pool.toBuilder().maxInFlight(5));
    assertThat(names(pool)).containsExactly("a");
    assertThat(registry.starts).isEqualTo(1);
    assertThat(registry.stops).isZero();
  }

  @Test
  void aReplacedDiscoveryIsStoppedAndItsUpdatesAreIgnored() {
    Registry next = new Registry();
    pool.reconfigure(pool.toBuilder().discovery(next));
    registry.feed.update(ups("late"));
    assertThat(registry.stops).isEqualTo(1);
    assertThat(names(pool)).containsExactly("seed");
    next.feed.update(ups("b"));
    assertThat(names(pool)).containsExactly("b");
  }

  @Test
  void closingStopsItOnceAndALateActionRunsAtOnce() {
    pool.close();
    pool.close();
    registry.feed.update(ups("late"));
    assertThat(registry.stops).isEqualTo(1);
    assertThat(names(pool)).doesNotContain("late");
    registry.feed.onClose(() -> registry.stops++);
    assertThat(registry.stops).isEqualTo(2);
  }

  @Test
  void aDiscoveredNameGoesAlongToAnotherPort() {
    Upstream moved = Upstream.of("[::1]:80").withLabel(Upstream.HOST_NAME, "app.test").withPort(81);
    assertThat(moved.authority()).isEqualTo("[::1]:81");
    assertThat(moved.labels()).containsEntry(Upstream.HOST_NAME, "app.test");
  }

  @Test
  void listedUpstreamsDoNotReplaceWhatTheSameDiscoveryHasFound() {
    registry.feed.failed("no answer");
    pool.reconfigure(pool(time, "other-seed").discovery(registry));
    assertThat(names(pool)).containsExactly("other-seed");

    registry.feed.update(ups("a"));
    pool.reconfigure(pool(time, "seed").discovery(registry).maxInFlight(5));
    assertThat(names(pool)).containsExactly("a");

    pool.reconfigure(pool(time, "seed").discovery(new Registry()));
    assertThat(names(pool)).containsExactly("seed");
  }

  @Test
  void aSetThatTheStrategyRefusesEndsTheWaitLikeAnyFailure() {
    Balancer fussy =
        roster -> {
          if (roster.members().size() > 1) {
            throw new IllegalStateException("on purpose");
          }
          return pick -> null;
        };
    pool.reconfigure(pool.toBuilder().balancer(fussy));
    assertThatIllegalStateException().isThrownBy(() -> registry.feed.update(ups("a b")));
    assertThat(pool.ready()).isCompleted();
    assertThat(names(pool)).containsExactly("seed");
  }
}
