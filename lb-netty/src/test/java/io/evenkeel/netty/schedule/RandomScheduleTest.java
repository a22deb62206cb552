package io.evenkeel.netty.schedule;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Drives whole exchanges through seeded random schedules, in virtual time and without a socket.
 * {@code -Dschedules=50000} runs more of them, and {@code -Dschedule=SEED} traces one.
 */
class RandomScheduleTest {
  private static final int SEEDS = Integer.getInteger("schedules", 600);

  @TestFactory
  Stream<DynamicTest> eachRequestGetsItsOwnResponseOrAnAbortAndNothingIsLeft() {
    Long one = Long.getLong("schedule");
    if (one != null) {
      return Stream.of(
          dynamicTest("seed " + one, () -> play(one, new TreeSet<>(), System.out::println)));
    }
    return IntStream.iterate(0, first -> first < SEEDS, first -> first + 600)
        .mapToObj(first -> dynamicTest("seeds from " + first, () -> playFrom(first)));
  }

  private static void playFrom(int first) {
    Set<String> seen = new TreeSet<>();
    for (long seed = first; seed < first + 600; seed++) {
      play(seed, seen, null);
    }
    assertThat(seen)
        .contains(
            "entry by INITIALIZER",
            "entry by HANDLER",
            "entry by HANDLER_BEHIND_AGGREGATOR",
            "entry by RELAY",
            "a retry",
            "a reload",
            "a tunnel",
            "a cut response",
            "a reused connection",
            "a refused stream",
            "an interim response",
            "an HTTP/2 client",
            "an HTTP/2 origin",
            "the proxy's own 502",
            "the proxy's own 503",
            "the proxy's own 504",
            "the proxy's own 408");
  }

  @Test
  void aStreamThatAGoAwayDisownsIsNotResetToo() {
    play(35_500, new TreeSet<>(), null);
  }

  @Test
  void noCallHangsWhenAnOriginClosesOverAResetThatCrossedItsGoAway() {
    play(89_501, new TreeSet<>(), null);
  }

  @Test
  void aSeedRepeatsExactlyUpToAShutdown() {
    for (long seed = 0; seed < 20; seed++) {
      List<String> first = new ArrayList<>();
      List<String> second = new ArrayList<>();
      play(seed, new TreeSet<>(), line -> first.add(line.split(":", 2)[0]));
      play(seed, new TreeSet<>(), line -> second.add(line.split(":", 2)[0]));
      // A shutdown tells the clients in the order of their identity hashes.
      int end =
          first.contains("the host shuts down")
              ? first.indexOf("the host shuts down")
              : first.size();
      assertThat(second.subList(0, end)).isEqualTo(first.subList(0, end));
    }
  }

  /** Netty and the proxy catch what a handler throws, so a warning in the log is a failure too. */
  static void play(long seed, Set<String> seen, Consumer<String> trace) {
    Run run = new Run(seed, seen, trace);
    PrintStream console = System.err;
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    System.setErr(new PrintStream(log, true, UTF_8));

    try {
      run.play();
      assertThat(warnings(log)).as("warnings").isEmpty();
    } catch (AssertionError | RuntimeException failure) {
      run.abandon();
      throw new AssertionError(
          "-Dschedule=" + seed + " (" + run.plan + "): " + failure + warnings(log), failure);
    } finally {
      System.setErr(console);
    }
  }

  private static List<String> warnings(ByteArrayOutputStream log) {
    String ours = "[" + Thread.currentThread().getName() + "] ";
    return Stream.of(log.toString(UTF_8).split("(?m)^(?=\\[)"))
        .filter(entry -> entry.startsWith(ours + "WARN") || entry.startsWith(ours + "ERROR"))
        .filter(entry -> !entry.contains(Setup.PLANNED) && !entry.contains("WARN io.evenkeel.core"))
        .toList();
  }
}
