package io.evenkeel.netty.internal.channel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FailureLogTest {
  private final List<String> lines = new ArrayList<>();
  private final List<Runnable> timers = new ArrayList<>();
  private final FailureLog log = new FailureLog(lines::add, timers::add);

  private void endThePeriod() {
    List<Runnable> due = List.copyOf(timers);
    timers.clear();
    due.forEach(Runnable::run);
  }

  @Test
  void repeatsBecomeOneLineAPeriodUntilTheyStop() {
    List.of("a1", "a2", "b1", "a3").forEach(line -> log.add(line.substring(0, 1), line));
    endThePeriod();
    log.add("a", "a4");
    endThePeriod();
    endThePeriod();
    assertThat(timers).isEmpty();
    log.add("a", "a5");

    assertThat(lines)
        .containsExactly(
            "a1", "b1", "2 more in 10 s, the last: a3", "1 more in 10 s, the last: a4", "a5");
  }

  @Test
  void manyKindsCannotFloodItEither() {
    IntStream.range(0, 10_000).forEach(kind -> log.add("kind " + kind, "line " + kind));
    endThePeriod();

    assertThat(lines)
        .hasSize(FailureLog.MOST_KINDS + 2)
        .endsWith("9979 other failures in 10 s, the last: line 9999");
  }
}
