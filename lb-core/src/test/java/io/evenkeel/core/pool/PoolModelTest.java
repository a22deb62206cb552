package io.evenkeel.core.pool;

import static io.evenkeel.core.Pools.member;
import static io.evenkeel.core.Pools.name;
import static io.evenkeel.core.Pools.pool;
import static io.evenkeel.core.Pools.up;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.health.Ejection;
import io.evenkeel.core.health.HealthCheck;
import io.evenkeel.core.health.HealthChecker;
import io.evenkeel.core.health.ProbeResult;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs random operations on the pool and on a much simpler model, and checks that they agree. */
class PoolModelTest {
  private static final List<String> NAMES = List.of("a", "b", "c", "d", "e", "f", "g");
  private static final int LIMIT = 3;
  private static final int QUEUE = 4;

  /** The model of one member. Its flags vary independently, as their causes do in the pool. */
  private static final class Modelled {
    int weight;
    int load;
    boolean present;
    boolean drained;
    boolean healthy;
    boolean ejected;
    int failures;
    int generation;
  }

  private record Held(Lease lease, Modelled member, int generation) {}

  private final VirtualTime time = new VirtualTime();
  private final Map<String, Modelled> model = new TreeMap<>();
  private final Set<String> unhealthy = new HashSet<>();
  private final List<Held> held = new ArrayList<>();
  private final List<CompletableFuture<Lease>> waiting = new ArrayList<>();
  private UpstreamPool pool;
  private SplittableRandom random;

  static IntStream seeds() {
    return IntStream.range(0, 100);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void thePoolAgreesWithTheModel(int seed) {
    random = new SplittableRandom(seed);
    NAMES.forEach(name -> model.put(name, new Modelled()));
    HealthChecker checker =
        probe ->
            completedFuture(
                unhealthy.contains(name(probe.upstream()))
                    ? ProbeResult.unhealthy("down")
                    : ProbeResult.healthy());
    pool =
        pool(time, "")
            .random(random.split())
            .clock(() -> 0) // so that no cancelled lease counts as abandoned
            .maxInFlight(LIMIT)
            .queueSize(QUEUE)
            .queueTimeout(ofHours(1))
            .ejection(Ejection.builder().consecutiveFailures(2).excessFailureRate(1).build())
            .healthCheck(
                HealthCheck.builder()
                    .interval(ofSeconds(1))
                    .jitter(0)
                    .rise(1)
                    .fall(1)
                    .build(checker))
            .build();
    for (int step = 0; step < 500; step++) {
      switch (random.nextInt(20)) {
        case 0 -> update();
        case 1 -> toggleDrain();
        case 2 -> toggleHealth();
        case 3 -> cancelAWait();
        case 4, 5, 6, 7, 8, 9, 10 -> complete();
        default -> acquire();
      }
      collectWaiters();
      compare();
    }
    waiting.forEach(wait -> wait.cancel(false));
    held.forEach(each -> each.lease.close());
    assertThat(held).allMatch(each -> each.lease.member().inFlight() == 0);
  }

  private List<Modelled> serving() {
    List<Modelled> eligible =
        model.values().stream()
            .filter(it -> it.present && !it.drained && it.weight > 0 && it.healthy)
            .toList();
    return eligible.stream().allMatch(it -> it.ejected)
        ? eligible
        : eligible.stream().filter(it -> !it.ejected).toList();
  }

  private List<Modelled> usable() {
    return serving().stream().filter(it -> it.load < LIMIT).toList();
  }

  private void acquire() {
    CompletableFuture<Lease> answer = pool.acquire(LeaseRequest.any(), time);
    if (!usable().isEmpty()) {
      assertThat(answer).isCompleted();
      admit(answer.join());
    } else if (serving().isEmpty() || waiting.size() == QUEUE) {
      assertThat(answer).isCompletedExceptionally();
    } else {
      waiting.add(answer);
    }
  }

  private void admit(Lease lease) {
    Modelled chosen = model.get(name(lease));
    assertThat(usable())
        .contains(chosen)
        .allMatch(other -> chosen.load * other.weight <= other.load * chosen.weight);
    chosen.load++;
    held.add(new Held(lease, chosen, chosen.generation));
  }

  private void collectWaiters() {
    time.runDue();
    while (!waiting.isEmpty() && (serving().isEmpty() || !usable().isEmpty())) {
      CompletableFuture<Lease> first = waiting.remove(0);
      if (serving().isEmpty()) {
        assertThat(first).isCompletedExceptionally();
      } else {
        assertThat(first).isCompleted();
        admit(first.join());
      }
    }
    assertThat(waiting).noneMatch(CompletableFuture::isDone);
  }

  private void cancelAWait() {
    if (!waiting.isEmpty()) {
      assertThat(waiting.remove(random.nextInt(waiting.size())).cancel(false)).isTrue();
    }
  }

  private void complete() {
    if (held.isEmpty()) {
      return;
    }
    Held ending = held.remove(random.nextInt(held.size()));
    Outcome outcome =
        List.of(Outcome.SUCCESS, Outcome.FAILURE, Outcome.CANCELLED).get(random.nextInt(3));
    ending.lease.complete(outcome);
    Modelled member = ending.member;
    member.load--;
    if (ending.generation == member.generation && outcome == Outcome.SUCCESS) {
      member.failures = 0;
      setEjected(member, false);
    } else if (ending.generation == member.generation
        && outcome == Outcome.FAILURE
        && ++member.failures >= 2) {
      setEjected(member, true);
    }
  }

  private static void setEjected(Modelled member, boolean ejected) {
    if (member.ejected != ejected) {
      member.ejected = ejected;
      member.failures = 0;
      member.generation++;
    }
  }

  private void update() {
    // Waiters could be given a member before its first probe, which the model does not represent.
    while (!waiting.isEmpty()) {
      cancelAWait();
    }
    List<Upstream> upstreams = new ArrayList<>();
    model.forEach(
        (name, member) -> {
          boolean present = random.nextInt(3) > 0;
          if (present != member.present) {
            member.present = present;
            member.drained = false;
            member.ejected = false;
            member.failures = 0;
            member.generation++;
            member.healthy = !unhealthy.contains(name);
          }
          if (present) {
            member.weight = random.nextInt(5);
            upstreams.add(random.nextInt(upstreams.size() + 1), up(name).withWeight(member.weight));
          }
        });
    pool.update(upstreams);
  }

  private void toggleDrain() {
    String name = NAMES.get(random.nextInt(NAMES.size()));
    Modelled member = model.get(name);
    member.drained = !member.drained;
    if (member.drained) {
      assertThat(pool.drain(up(name)).toCompletableFuture().isDone()).isEqualTo(member.load == 0);
    } else {
      pool.restore(up(name));
    }
  }

  private void toggleHealth() {
    // Probes restore members one by one, and the model does not say whom waiters get in between.
    while (!waiting.isEmpty() && model.values().stream().anyMatch(it -> it.ejected)) {
      cancelAWait();
    }
    String name = NAMES.get(random.nextInt(NAMES.size()));
    Modelled member = model.get(name);
    member.healthy = unhealthy.remove(name) || !unhealthy.add(name);
    model.values().stream().filter(it -> it.healthy).forEach(it -> setEjected(it, false));
    time.advance(ofSeconds(1));
  }

  private void compare() {
    assertThat(pool.members())
        .hasSize((int) model.values().stream().filter(it -> it.present).count());
    for (Member member : pool.members()) {
      Modelled expected = model.get(name(member.upstream()));
      assertThat(member.inFlight()).isEqualTo(expected.load);
      assertThat(member.isUsable()).isEqualTo(usable().contains(expected));
    }
  }
}
