package io.evenkeel.netty.internal.upstream;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.internal.stream.Cause;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds {@link Blame} to the table in the manual, row by row. */
class BlameTest {
  /** A row of the manual's table, for one of its causes. */
  record Row(
      Cause cause, AttemptState state, String charge, String retry, String status, String word) {}

  private static List<Row> table() throws IOException {
    String page = Files.readString(Path.of("../docs/architecture.md"));
    String table = page.substring(page.indexOf("| `Cause` |")).split("\\R\\R", 2)[0];
    List<Row> rows = new ArrayList<>();
    for (String line : table.lines().skip(2).toList()) {
      String[] cells = line.replace("`", "").split(" *\\| *", -1);
      for (String state : cells[2].split(", ", -1)) {
        rows.add(
            new Row(
                Cause.valueOf(cells[1]),
                AttemptState.valueOf(state),
                cells[3],
                cells[4],
                cells[5],
                cells[6]));
      }
    }
    return rows;
  }

  @ParameterizedTest
  @MethodSource("table")
  void eachRowHolds(Row row) {
    Blame.Verdict verdict = Blame.of(row.cause, row.state);
    assertThat(verdict.charge()).isEqualTo(Blame.Charge.valueOf(row.charge));
    assertThat(verdict.retry()).isEqualTo(Blame.Retry.valueOf(row.retry));
    assertThat(verdict.error() == null ? "" : verdict.error().word()).isEqualTo(row.word);
    if (!row.status.isEmpty()) {
      assertThat(verdict.error().status()).isEqualTo(Integer.parseInt(row.status));
    }
  }

  @Test
  void everyCauseHasARow() throws IOException {
    assertThat(table()).extracting(Row::cause).containsOnly(Cause.values());
  }

  @ParameterizedTest
  @EnumSource(Cause.class)
  void theStateLimitsEveryRow(Cause cause) {
    assertThat(Blame.of(cause, AttemptState.QUEUED).charge()).isEqualTo(Blame.Charge.NONE);
    assertThat(Blame.of(cause, AttemptState.ANSWERED).charge()).isEqualTo(Blame.Charge.BY_STATUS);
    assertThat(List.of(AttemptState.QUEUED, AttemptState.RESPONDING, AttemptState.ANSWERED))
        .allMatch(state -> Blame.of(cause, state).retry() == Blame.Retry.NEVER);
  }

  @ParameterizedTest
  @CsvSource({
    "FAILURE,   failure,   failure,   failure",
    "TIMEOUT,   timeout,   timeout,   timeout",
    "BY_STATUS, cancelled, success,   unavailable",
    "NONE,      cancelled, cancelled, unavailable"
  })
  void aChargeAndTheStatusMakeTheOutcome(
      Blame.Charge charge, String ifNone, String if200, String if503) {
    Blame.Verdict verdict = new Blame.Verdict(charge, Blame.Retry.NEVER, null);
    assertThat(
            Stream.of(Outcome.CANCELLED, Outcome.SUCCESS, Outcome.UNAVAILABLE)
                .map(verdict::outcome)
                .map(Outcome::toString))
        .containsExactly(ifNone, if200, if503);
  }
}
