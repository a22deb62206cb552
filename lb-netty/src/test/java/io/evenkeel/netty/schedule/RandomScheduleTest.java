package io.evenkeel.netty.schedule;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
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
  private static final int LONGEST_SEARCH = 2000;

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
            "an error response 502",
            "an error response 503",
            "an error response 504",
            "pressure at NO_REPLAY",
            "pressure at SMALL_READS",
            "pressure at ABORT_STALLED",
            "pressure at REFUSE",
            "pressure at EXHAUSTED",
            "a window that shrinks",
            "a window that grows",
            "mild pressure on HTTP/1",
            "mild pressure on HTTP/2",
            "mild pressure on TCP");
  }

  /** Any change to the proxy shifts what a seed does, so these are searched for, not pinned. */
  @TestFactory
  Stream<DynamicTest> rareSituationsAreReachedAndSurvived() {
    Predicate<Plan> hedging = plan -> plan.hedges && plan.owesAnswers() && !plan.relays();
    Predicate<Plan> shedding = plan -> plan.shortage == Plan.Shortage.SEVERE && plan.owesAnswers();
    return Stream.of(
        search(
            hedging,
            "a hedge over HTTP/1",
            "a hedge over HTTP/2",
            "a hedge in mid-upload",
            "a hedge that wins",
            "a hedge that loses",
            "a third attempt that is a hedge",
            "a 503 that loses a race"),
        search(
            shedding,
            "an abort for memory of HTTP/1",
            "an abort for memory of HTTP/2",
            "out_of_memory in the access log"),
        search(shedding.and(Plan::relays), "an abort for memory of TCP"),
        search(shedding.and(plan -> plan.tunnels), "an abort for memory of a tunnel"),
        search(
            plan -> plan.shortage == Plan.Shortage.MILD && plan.tunnels,
            "mild pressure on a tunnel"),
        search(
            plan -> plan.largeBodies && plan.shortage == Plan.Shortage.MILD && plan.owesAnswers(),
            "a shrink that stops a stream whose data has all been read"),
        search(plan -> plan.peersStall, "an error response 408"),
        // The disowned stream must not be reset too, and no call may hang over the crossing reset.
        search(
            plan -> plan.originsGoAway,
            "a GOAWAY that disowns a stream with unsent data",
            "a reset that crosses a GOAWAY"));
  }

  /** Plays the seeds whose plan suits, until each situation has come up in several of them. */
  private static DynamicTest search(Predicate<Plan> suits, String... situations) {
    return dynamicTest(
        String.join(", ", situations),
        () -> {
          List<String> missing = new ArrayList<>();
          Collections.nCopies(3, List.of(situations)).forEach(missing::addAll);
          int played = 0;
          for (long seed = 0; !missing.isEmpty() && played < LONGEST_SEARCH; seed++) {
            if (suits.test(new Plan(new Dice(seed)))) {
              Set<String> seen = new TreeSet<>();
              play(seed, seen, null);
              seen.forEach(missing::remove);
              played++;
            }
          }
          assertThat(missing).as("situations that are no longer reached").isEmpty();
        });
  }

  /** It once hung over a reset that crossed a GOAWAY, which the search above now covers. */
  @Test
  void seed89501Passes() {
    play(89_501, new TreeSet<>(), null);
  }

  /** An HTTP/2 upstream answers in full, and is lost while the end of the upload waits for it. */
  @Test
  void seed1377Passes() {
    play(1377, new TreeSet<>(), null);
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
          first.contains("the application shuts down")
              ? first.indexOf("the application shuts down")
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
        // The schedules make upstreams and clients fail on purpose.
        .filter(entry -> !entry.contains("WARN io.evenkeel.failures"))
        .toList();
  }
}
