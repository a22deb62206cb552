package io.evenkeel.core.pool;

import static java.util.concurrent.TimeUnit.HOURS;
import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.Lincheck;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Lincheck switches threads within operations of {@link SharedPool}. Fixed pairs of operations find
 * a missing lock far sooner than random scenarios do, so the random ones run only with {@code
 * -Dlincheck.scenarios}. {@code -Dlincheck.interleavings} sets how many interleavings both try.
 */
@Tag("slow")
@Timeout(value = 1, unit = HOURS)
class PoolInterleavingsTest {
  private static final Pattern ONE_STEP =
      Pattern.compile(
          "java.util.(?!concurrent|function)"
              + "|io.evenkeel.core.(balancer|health|internal|testing|upstream|Pools)"
              + "|io.evenkeel.core.pool.(Latencies|MemberSnapshot|Probing|StatsRecorder|UpstreamPool.Builder)");

  @Test
  void twoThreadsNeverShareASlotOrAWaiter() {
    Actor freeASlot = call("complete", 0, true);
    options(SharedPool.AnsweringLater.class)
        .iterations(0)
        .addCustomScenario(
            race(List.of(call("cancelWait"), freeASlot), call("tryAcquire"), call("acquire")))
        .addCustomScenario(race(List.of(), freeASlot, call("timeOutWait")))
        .addCustomScenario(race(List.of(), freeASlot, call("update", 1)))
        .check(SharedPool.AnsweringLater.class);
  }

  @Test
  void aCallbackAddedAsAnotherThreadFinishesTheQueueStillRuns() {
    Lincheck.runConcurrentTest(
        200,
        () -> {
          CallbackQueue queue = new CallbackQueue();
          AtomicInteger made = new AtomicInteger();
          Runnable caller =
              () -> {
                queue.add(made::incrementAndGet);
                queue.runAll();
              };
          Thread other = new Thread(caller);
          other.start();
          caller.run();
          try {
            other.join();
          } catch (InterruptedException interrupted) {
            throw new IllegalStateException(interrupted);
          }
          if (made.get() != 2) {
            throw new AssertionError("a call was left in the queue");
          }
        });
  }

  @ParameterizedTest
  @ValueSource(classes = {SharedPool.AnsweringLater.class, SharedPool.AnsweringAtOnce.class})
  @EnabledIfSystemProperty(
      named = "lincheck.scenarios",
      matches = "[0-9]+",
      disabledReason = "runs with -Dlincheck.scenarios=N")
  void operationsAreAtomicAndLoseNothing(Class<?> operations) {
    options(operations)
        .iterations(Integer.getInteger("lincheck.scenarios"))
        .threads(2)
        .actorsBefore(1)
        .actorsPerThread(3)
        .actorsAfter(1)
        .check(operations);
  }

  private static ExecutionScenario race(List<Actor> before, Actor one, Actor other) {
    return new ExecutionScenario(
        before, List.of(List.of(one), List.of(other)), List.of(call("explain")), null);
  }

  private static Actor call(String operation, Object... arguments) {
    Method method =
        Stream.of(SharedPool.class.getMethods())
            .filter(it -> it.getName().equals(operation))
            .findAny()
            .orElseThrow();
    return new Actor(method, List.of(arguments));
  }

  private static ModelCheckingOptions options(Class<?> operations) {
    return new ModelCheckingOptions()
        .invocationsPerIteration(Integer.getInteger("lincheck.interleavings", 30))
        .addGuarantee(forClasses(PoolInterleavingsTest::isOneStep).allMethods().ignore())
        .addGuarantee(
            forClasses(operations.getName(), SharedPool.class.getName())
                .methods("endAllWork")
                .ignore())
        .minimizeFailedScenario(false);
  }

  /**
   * Threads are not switched inside the smaller parts that the pool calls under its lock, since
   * other threads could only wait for that lock. This also keeps Lincheck from replacing identity
   * hashes that the set-up has already used.
   */
  private static boolean isOneStep(String className) {
    return ONE_STEP.matcher(className).lookingAt();
  }
}
