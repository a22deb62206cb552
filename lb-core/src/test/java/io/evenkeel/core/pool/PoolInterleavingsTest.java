package io.evenkeel.core.pool;

import static java.util.concurrent.TimeUnit.HOURS;
import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Lincheck draws scenarios from {@link SharedPool} under a fixed seed, and switches threads within
 * them. {@code -Dlincheck.scenarios} and {@code -Dlincheck.interleavings} make it look further.
 */
@Tag("slow")
@Timeout(value = 1, unit = HOURS)
class PoolInterleavingsTest {
  private static final Pattern ONE_STEP =
      Pattern.compile(
          "java.util.(?!concurrent|function)"
              + "|io.evenkeel.core.(balancer|health|internal|testing|upstream|Pools)"
              + "|io.evenkeel.core.pool.(Latencies|MemberSnapshot|Probing|Tallies|UpstreamPool.Builder)");

  static Stream<Arguments> suites() {
    return Stream.of(
        arguments(SharedPool.AnsweringLater.class, 6),
        arguments(SharedPool.AnsweringAtOnce.class, 2));
  }

  @ParameterizedTest
  @MethodSource("suites")
  void operationsAreAtomicAndLoseNothing(Class<?> operations, int scenarios) {
    new ModelCheckingOptions()
        .iterations(Integer.getInteger("lincheck.scenarios", scenarios))
        .invocationsPerIteration(Integer.getInteger("lincheck.interleavings", 15))
        .threads(2)
        .actorsBefore(1)
        .actorsPerThread(3)
        .actorsAfter(1)
        .addGuarantee(forClasses(PoolInterleavingsTest::isOneStep).allMethods().ignore())
        .addGuarantee(
            forClasses(operations.getName(), SharedPool.class.getName())
                .methods("endAllWork")
                .ignore())
        .minimizeFailedScenario(false)
        .check(operations);
  }

  /**
   * Threads are not switched inside the smaller parts that the pool calls under its lock, since
   * others could only wait. This also keeps Lincheck from replacing identity hashes that the set-up
   * has already used.
   */
  private static boolean isOneStep(String className) {
    return ONE_STEP.matcher(className).lookingAt();
  }
}
