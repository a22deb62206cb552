package io.evenkeel.benchmarks.machine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class JvmTest {
  private static final long MIB = 1 << 20;

  /** Keeps 20 MiB of heap and 10 of direct memory, and throws 200 away. */
  static final class Hoarder {
    static final List<Object> KEPT = new ArrayList<>();

    public static void main(String[] args) throws InterruptedException {
      for (int i = 0; i < 220 * 16; i++) {
        KEPT.add(new byte[64 * 1024]);
        if (i >= 20 * 16) {
          KEPT.remove(0);
        }
      }
      KEPT.add(ByteBuffer.allocateDirect(10 << 20));
      System.out.println("Ready");
      Thread.sleep(120_000);
    }
  }

  @Test
  void tellsWhatAJvmKeepsFromWhatItHasAllocated() throws Exception {
    try (Sandbox sandbox = Sandbox.open()) {
      Child child = sandbox.start("hoarder", Jdk.command(Jvm.FLAGS, Hoarder.class, List.of()));
      child.awaitLine("Ready");
      Jvm jvm = new Jvm(sandbox, child);
      assertThat(jvm.allocatedBytes()).isBetween(220 * MIB, 235 * MIB);
      assertThat(jvm.liveHeapBytes()).isBetween(20 * MIB, 28 * MIB);
      assertThat(jvm.directBytes()).isBetween(10 * MIB, 11 * MIB);
    }
  }

  @Test
  void addsUpThreadsInEveryUnitThatIsFineEnough() {
    assertThat(Jvm.allocatedBytesIn("a allocated=5B x\nb allocated=2K x\nc allocated=3M x\n"))
        .isEqualTo(5 + 2048 + 3 * MIB);
    assertThatThrownBy(() -> Jvm.allocatedBytesIn("a allocated=101G x"))
        .hasMessageContaining("whole GiB");
  }
}
