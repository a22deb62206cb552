package io.evenkeel.core.testing;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.health.Probe;
import io.evenkeel.core.health.ProbeResult;
import io.evenkeel.core.upstream.Upstream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TestKitTest {
  private final VirtualTime time = new VirtualTime();

  @Test
  void tasksRunInOrderAtTheirOwnTimes() {
    List<String> log = new ArrayList<>();
    Function<String, Runnable> note =
        name -> () -> log.add(name + NANOSECONDS.toSeconds(time.nanoTime()));
    Future<?> ticking = time.scheduleAtFixedRate(note.apply("tick"), 2, 2, SECONDS);
    time.schedule(note.apply("once"), 3, SECONDS);
    time.schedule(note.apply("never"), 1, SECONDS).cancel(false);
    time.execute(note.apply("now"));
    time.advance(ofSeconds(5));
    ticking.cancel(false);
    assertThat(log).containsExactly("now0", "tick2", "once3", "tick4");
    assertThat(time.nanoTime()).isEqualTo(SECONDS.toNanos(5));
    assertThat(time.pendingTasks()).isZero();
  }

  @Test
  void aFailureThatNoFutureHoldsReachesTheTest() {
    time.execute(
        () -> {
          throw new IllegalStateException("boom");
        });
    assertThatIllegalStateException().isThrownBy(time::runDue);
  }

  @Test
  void aScriptRunsOnceAndItsLastResultRepeats() {
    Upstream a = Upstream.of("a:80");
    Probe probe = Probe.of(a, ofSeconds(1));
    ScriptedHealthChecker checker =
        new ScriptedHealthChecker().script(a, ProbeResult.healthy(), ProbeResult.unhealthy("no"));
    assertThat(
            Stream.generate(() -> checker.check(probe).toCompletableFuture().join().isHealthy())
                .limit(3))
        .containsExactly(true, false, false);
    assertThat(checker.hang(a).check(probe)).isNotDone();
    assertThat(checker.probes(a)).isEqualTo(4);
    assertThat(checker.pass(a).check(probe)).isCompletedWithValue(ProbeResult.healthy());
  }

  @Test
  void aChangeByHandReachesAPickerThatIsAlreadyMade() {
    BalancerFixture fixture = BalancerFixture.of(Balancer.leastConnections());
    FakeMember a = fixture.add("a:80");
    FakeMember b = fixture.add("b:80").setInFlight(1);
    assertThat(fixture.pick()).contains(a);
    a.setInFlight(2);
    assertThat(fixture.pick()).contains(b);
  }
}
