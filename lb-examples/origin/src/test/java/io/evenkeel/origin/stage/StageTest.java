package io.evenkeel.origin.stage;

import static io.evenkeel.origin.Waits.eventually;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StageTest {
  @Test
  void noItemIsLostOrRepeatedWhileThreadsComeAndGo() throws InterruptedException {
    Queue<Integer> done = new ConcurrentLinkedQueue<>();
    try (Stage<Integer> last = new Stage<>("last", 1, 2, ofNanos(1), done::add);
        Stage<Integer> first = new Stage<>("first", 2, 3, ofNanos(1), last::put)) {
      for (int i = 0; i < 1000; i++) {
        first.put(i);
      }
      eventually(() -> assertThat(done).hasSize(1000));
    }
    assertThat(done.stream().sorted().toList())
        .isEqualTo(IntStream.range(0, 1000).boxed().toList());
  }

  @Test
  void aTrickleOfWorkDoesNotKeepAGrownPoolAlive() throws InterruptedException {
    CountDownLatch gate = new CountDownLatch(1);
    try (Stage<Integer> stage = new Stage<>("pool", 9, 8, ofMillis(300), item -> gate.await())) {
      for (int i = 0; i < 8; i++) {
        stage.put(i);
      }
      eventually(() -> assertThat(stage.status().busy()).isEqualTo(8));
      gate.countDown();
      eventually(
          () -> {
            stage.put(0);
            assertThat(stage.status().threads()).isLessThanOrEqualTo(2);
          });
    }
  }

  @Test
  void aThreadThatCannotBeStartedDoesNotStopTheStageForGood() throws InterruptedException {
    AtomicBoolean refusing = new AtomicBoolean(true);
    ThreadFactory threads =
        task -> {
          if (refusing.getAndSet(false)) {
            throw new OutOfMemoryError("unable to create native thread, as the test expects");
          }
          return new Thread(task);
        };
    Semaphore done = new Semaphore(0);
    try (Stage<Integer> stage = new Stage<>("pool", 1, 2, ofHours(1), threads, done::release)) {
      stage.put(1);
      eventually(() -> assertThat(done.availablePermits()).isOne());
      stage.put(1);
      eventually(() -> assertThat(done.availablePermits()).isEqualTo(2));
    }
  }
}
