package io.evenkeel.core.pool;

import static io.evenkeel.core.Pools.name;
import static io.evenkeel.core.Pools.ups;
import static java.time.Duration.ofSeconds;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.health.Ejection;
import io.evenkeel.core.testing.VirtualTime;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.jetbrains.lincheck.datastructures.Validate;

/**
 * The operations that Lincheck interleaves, and what must hold afterwards. The pool starts full,
 * with one caller waiting, so that nearly every operation contends for a slot.
 */
@Param(name = "member", gen = IntGen.class, conf = "0:1")
@Param(name = "set", gen = IntGen.class, conf = "0:2")
@Param(name = "limit", gen = IntGen.class, conf = "1:2")
public abstract class SharedPool {
  private static final List<Upstream> FIRST = ups("a b");
  private static final List<List<Upstream>> SETS = List.of(ups("a b=2"), ups("b c"), ups(""));
  private static final Ejection AT_ONCE = Ejection.builder().consecutiveFailures(1).build();

  /**
   * Completes the waiters' futures only after the concurrent part, so every result must be
   * linearizable.
   */
  public static final class AnsweringLater extends SharedPool {
    public AnsweringLater() {
      super(false);
    }
  }

  /**
   * Completes the waiters' futures during the concurrent part. The pool does not promise when they
   * complete, so only the final state is checked.
   */
  public static final class AnsweringAtOnce extends SharedPool {
    public AnsweringAtOnce() {
      super(true);
    }
  }

  private final boolean answersAtOnce;
  private final Scheduler scheduler = new Scheduler();
  private final UpstreamPool pool;
  private final List<Lease> held;
  private final CompletableFuture<Lease> firstWait;
  private final Runnable firstTimeout;
  private final Queue<CompletableFuture<Lease>> answers = new ConcurrentLinkedQueue<>();
  private final Queue<CompletableFuture<Void>> drains = new ConcurrentLinkedQueue<>();

  /**
   * This list is deliberately not thread-safe, because the pool promises to call one listener at a
   * time.
   */
  private final List<PoolEvent> events = new ArrayList<>();

  private SharedPool(boolean answersAtOnce) {
    this.answersAtOnce = answersAtOnce;
    pool =
        settings(1).upstreams(FIRST).clock(() -> 0).random(() -> 0).listener(events::add).build();
    held =
        FIRST.stream()
            .map(it -> pool.tryAcquire(LeaseRequest.any().preferring(it)).orElseThrow())
            .toList();
    firstWait = pool.acquire(LeaseRequest.any(), scheduler);
    firstTimeout = scheduler.timers.remove();
    answers.add(firstWait);
  }

  private static UpstreamPool.Builder settings(int limit) {
    return UpstreamPool.builder("shared").maxInFlight(limit).queueSize(2).ejection(AT_ONCE);
  }

  @Operation
  public Object tryAcquire() {
    Optional<Lease> lease = pool.tryAcquire();
    lease.map(CompletableFuture::completedFuture).ifPresent(answers::add);
    return result(lease.map(Lease::upstream));
  }

  @Operation
  public Object acquire() {
    CompletableFuture<Lease> answer = pool.acquire(LeaseRequest.any(), scheduler);
    answers.add(answer);
    return result(
        answer
            .handle((lease, refusal) -> lease != null ? name(lease) : refusal.getMessage())
            .getNow("queued"));
  }

  /**
   * Only one thread cancels: if two did, the second could return before the waiter has left the
   * queue.
   */
  @Operation(nonParallelGroup = "the waiting caller")
  public Object cancelWait() {
    return result(firstWait.cancel(false));
  }

  @Operation
  public void timeOutWait() {
    firstTimeout.run();
  }

  @Operation
  public void respond(@Param(name = "member") int member) {
    held.get(member).responded();
  }

  @Operation
  public void complete(@Param(name = "member") int member, boolean well) {
    held.get(member).complete(well ? Outcome.SUCCESS : Outcome.FAILURE);
  }

  @Operation
  public void update(@Param(name = "set") int set) {
    pool.update(SETS.get(set));
  }

  @Operation
  public void drain(@Param(name = "member") int member) {
    drains.add(pool.drain(FIRST.get(member), ofSeconds(1), scheduler).toCompletableFuture());
  }

  @Operation
  public void restore(@Param(name = "member") int member) {
    pool.restore(FIRST.get(member));
  }

  @Operation
  public void reconfigure(@Param(name = "limit") int limit) {
    pool.reconfigure(settings(limit).balancer(Balancer.roundRobin()));
  }

  @Operation
  public void close() {
    pool.close();
  }

  @Operation
  public Object explain() {
    List<Object> facts = new ArrayList<>();
    for (MemberSnapshot it : pool.explain()) {
      facts.add(List.of(it.upstream(), it.state(), it.inFlight(), it.completed(), it.isUsable()));
    }
    return result(facts);
  }

  private Object result(Object result) {
    return answersAtOnce ? "" : result.toString();
  }

  @Validate
  public void nothingIsLost() {
    endAllWork();
  }

  /**
   * Checks the waiters before calling the pool, because any call would run callbacks that the pool
   * had wrongly left queued.
   */
  private void endAllWork() {
    scheduler.runAnswers();
    if (answers.stream().anyMatch(answer -> !answer.isDone())) {
      require(
          events.stream().noneMatch(it -> it.member().isUsable()),
          "a caller waits beside a free member");
    }
    Map<Member, MemberState> heard = new HashMap<>();
    for (PoolEvent event : events) {
      MemberState last = heard.getOrDefault(event.member(), MemberState.ABSENT);
      require(event.previousState() == last, "events are out of order");
      heard.put(event.member(), event.state());
    }
    heard.forEach((member, state) -> require(member.state() == state, "an event was lost"));

    held.forEach(Lease::close);
    answers.forEach(answer -> answer.thenAccept(Lease::close));
    scheduler.runAnswers();

    require(answers.stream().allMatch(Future::isDone), "a caller has no answer");
    require(drains.stream().allMatch(Future::isDone), "a drain has not ended");
    require(heard.keySet().stream().allMatch(it -> it.inFlight() == 0), "a count is not zero");
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalStateException(otherwise);
    }
  }

  /** A scheduler that starts no thread, so that Lincheck controls when its tasks and timers run. */
  private final class Scheduler extends ScheduledThreadPoolExecutor {
    final Queue<Runnable> timers = new ConcurrentLinkedQueue<>();
    private final Queue<Runnable> unanswered = new ConcurrentLinkedQueue<>();

    Scheduler() {
      super(0);
    }

    @Override
    public void execute(Runnable answer) {
      if (answersAtOnce) {
        answer.run();
      } else {
        unanswered.add(answer);
      }
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable timer, long delay, TimeUnit unit) {
      timers.add(timer);
      return new VirtualTime().schedule(timer, delay, unit);
    }

    void runAnswers() {
      while (!unanswered.isEmpty()) {
        unanswered.remove().run();
      }
    }
  }
}
