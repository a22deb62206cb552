package io.evenkeel.benchmarks.overload;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class OverloadReportTest {
  private static Answer answer(int status, long millis) {
    return new Answer(status, 0, MILLISECONDS.toNanos(millis));
  }

  private static Phase phase(int served, Answer... rest) {
    List<Answer> answers = new ArrayList<>(Collections.nCopies(served, answer(200, 100)));
    answers.addAll(List.of(rest));
    return new Phase(answers, 0, ofSeconds(10));
  }

  private static boolean passes(Phase overload) {
    return OverloadCommand.report(phase(100), overload, new PrintWriter(new StringWriter()));
  }

  @Test
  void itTakesEnoughTimelyAnswersAndQuickRefusals() {
    assertThat(passes(phase(91, answer(503, 1)))).isTrue();
    assertThat(passes(phase(89, answer(503, 1)))).isFalse();
    assertThat(passes(phase(91, answer(503, 500)))).isFalse();
    assertThat(passes(phase(91, answer(503, 1), answer(502, 1)))).isFalse();
  }

  @Test
  void aLateAnswerIsOfNoUse() {
    assertThat(phase(10, answer(200, 1_001)).usefulPerSecond()).isEqualTo(1.0);
  }
}
