package io.evenkeel.benchmarks.pool;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class PoolTablesTest {
  private static Timing timing(int members, double nanos) {
    return new Timing("random", members, 1, false, nanos, 32);
  }

  @Test
  void comparesTenThousandMembersWithAHundred() {
    assertThat(
            PoolTables.leases(
                List.of(timing(3, 10), timing(100, 20), timing(10_000, 50)), List.of()))
        .contains("| random | 1 | none | 10.0 | 20.0 | 50.0 | 2.50 | 32 |");
  }

  @Test
  void growthByNLogNReadsAsOne() {
    assertThat(PoolTables.updates(List.of(timing(100, 1_000), timing(10_000, 200_000))))
        .contains("| random | 10,000 | 200.0 | 1.00 | 32 |");
  }
}
