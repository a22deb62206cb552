package io.evenkeel.netty.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBufAllocator;
import io.netty.util.ResourceLeakDetector;
import io.netty.util.ResourceLeakDetectorFactory;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Fails a test class that let a buffer become garbage without releasing it. */
public final class LeakCheck implements BeforeAllCallback, AfterAllCallback {
  private static final Queue<String> LEAKS = new ConcurrentLinkedQueue<>();
  private static final String CANARY = "the leak check's own canary";

  static {
    ResourceLeakDetectorFactory.setResourceLeakDetectorFactory(
        new ResourceLeakDetectorFactory() {
          @Override
          @SuppressWarnings("deprecation") // it is the one abstract method
          public <T> ResourceLeakDetector<T> newResourceLeakDetector(
              Class<T> type, int interval, long maxActive) {
            return new ResourceLeakDetector<>(type, interval) {
              @Override
              protected boolean needReport() {
                return true;
              }

              @Override
              protected void reportTracedLeak(String resource, String records) {
                LEAKS.add(records);
              }
            };
          }
        });
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.PARANOID);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    assertThat(collect()).as("leaked buffers").isEmpty();
  }

  /** Leaks a canary and waits for its report, which shows that detection ran. */
  public static List<String> collect() {
    String canary = CANARY + " " + UUID.randomUUID();
    ByteBufAllocator.DEFAULT.heapBuffer(1).touch(canary);
    Waits.eventually(
        () -> {
          System.gc();
          ByteBufAllocator.DEFAULT.heapBuffer(1).release();
          assertThat(LEAKS).anyMatch(leak -> leak.contains(canary));
        });
    ByteBufAllocator.DEFAULT.heapBuffer(1).release();
    List<String> leaks = LEAKS.stream().filter(leak -> !leak.contains(CANARY)).toList();
    LEAKS.clear();
    return leaks;
  }
}
