package io.evenkeel.gateway.log;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/** Keeps the last lines of the library's log of failures, for the status page. Thread-safe. */
public final class RecentFailures extends AppenderBase<ILoggingEvent> {
  public static final int KEPT = 20;

  // Guarded by itself. The newest is first.
  private static final Deque<Map<String, Object>> LINES = new ArrayDeque<>();

  @Override
  protected void append(ILoggingEvent event) {
    synchronized (LINES) {
      LINES.addFirst(Map.of("timeMs", event.getTimeStamp(), "text", event.getFormattedMessage()));
      if (LINES.size() > KEPT) {
        LINES.removeLast();
      }
    }
  }

  public static List<Map<String, Object>> list() {
    synchronized (LINES) {
      return List.copyOf(LINES);
    }
  }
}
