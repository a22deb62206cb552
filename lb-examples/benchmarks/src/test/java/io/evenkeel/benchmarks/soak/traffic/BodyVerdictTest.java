package io.evenkeel.benchmarks.soak.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.benchmarks.soak.origin.Body;
import io.evenkeel.benchmarks.soak.origin.Order;
import io.evenkeel.benchmarks.soak.origin.Order.Ending;
import io.evenkeel.benchmarks.soak.origin.Order.Framing;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BodyVerdictTest {
  private static final int LENGTH = 40_000;

  private final Errand errand = new Errand(order(7), false);

  private static Order order(long id) {
    return new Order(id, 0, LENGTH, Framing.CHUNKED, Ending.WHOLE);
  }

  private static byte[] body(long id) throws IOException {
    return order(id).downloadBody().readAllBytes();
  }

  private Verdict judge(byte[] body) {
    return errand.judge(new ByteArrayInputStream(body));
  }

  @Test
  void theOrderedBodyIsIntact() throws IOException {
    assertThat(judge(body(7))).isEqualTo(Verdict.INTACT);
  }

  @Test
  void anotherRequestsBodyIsWrong() throws IOException {
    assertThat(judge(body(8))).isEqualTo(Verdict.WRONG);
  }

  @Test
  void aFlippedBitARepeatedBlockOrAnExtraByteIsWrong() throws IOException {
    byte[] flipped = body(7);
    flipped[LENGTH - 1] ^= 1;
    byte[] repeated = body(7);
    System.arraycopy(repeated, 0, repeated, 16_384, 16_384);
    assertThat(
            Stream.of(flipped, repeated, new Body(7, LENGTH + 1).readAllBytes()).map(this::judge))
        .containsOnly(Verdict.WRONG);
  }

  @Test
  void aShortBodyIsTruncatedUnlessItEndsInAnError() throws IOException {
    assertThat(judge(Arrays.copyOf(body(7), LENGTH - 1))).isEqualTo(Verdict.TRUNCATED);
    InputStream broken = InputStream.nullInputStream();
    broken.close();
    assertThat(errand.judge(new SequenceInputStream(new Body(7, 100), broken)))
        .isEqualTo(Verdict.ABORTED);
  }

  @ParameterizedTest
  @EnumSource(names = {"WRONG", "TRUNCATED", "HUNG"})
  void oneDefectFailsTheRun(Verdict defect) {
    Tally tally = new Tally("client");
    IntStream.range(0, 100).forEach(count -> tally.add(errand, Verdict.INTACT));
    assertThat(tally.problems()).isEmpty();
    tally.add(errand, defect);
    assertThat(tally.problems()).singleElement().asString().contains(defect.name());
  }

  @Test
  void refusingTooMuchFailsTheRun() {
    Tally tally = new Tally("client");
    tally.add(errand, Verdict.INTACT);
    tally.add(errand, Verdict.REFUSED);
    assertThat(tally.problems()).containsExactly("client: only 1 of 2 came through");
  }
}
