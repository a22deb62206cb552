package io.evenkeel.netty.internal.channel;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.embedded.EmbeddedChannel;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DeadlineTest {
  private final EmbeddedChannel channel = new EmbeddedChannel();
  private int expiries;
  private final Deadline deadline = new Deadline(channel.eventLoop(), () -> expiries++);

  private void pass(int nanos) {
    channel.advanceTimeBy(nanos, NANOSECONDS);
    channel.runScheduledPendingTasks();
  }

  @BeforeEach
  void freezeTime() {
    channel.freezeTime();
  }

  @Test
  void oneThatKeepsMovingNeverExpires() {
    for (int step = 0; step < 100; step++) {
      deadline.expireIn(10);
      pass(9);
    }
    assertThat(expiries).isZero();
    pass(1);
    assertThat(expiries).isOne();
  }

  @Test
  void itCanBeBroughtForwardAndCleared() {
    deadline.expireIn(100);
    deadline.expireIn(10);
    pass(10);
    deadline.expireIn(10);
    deadline.clear();
    pass(1000);
    assertThat(expiries).isOne();
  }
}
