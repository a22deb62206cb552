package io.evenkeel.netty.internal.channel;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.internal.Text;
import io.netty.channel.Channel;
import io.netty.util.AttributeKey;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs peers' failures so that an outage cannot flood the log. The first of a kind is logged at
 * once, and its repeats as one line for each period. Thread-safe.
 */
public final class FailureLog {
  static final int MOST_KINDS = 20;

  private static final int PERIOD_SECONDS = 10;

  /** Native transports put the call's name and error number first. */
  private static final Pattern NATIVE_CALL = Pattern.compile("^\\w+\\(\\.\\.\\) failed[^:]*: ");

  private static final String OTHER_KINDS = "";
  private static final AttributeKey<String> DETAIL =
      AttributeKey.valueOf(FailureLog.class, "detail");
  private static final Logger LOG = LoggerFactory.getLogger("io.evenkeel.failures");
  static final FailureLog SHARED =
      new FailureLog(
          LOG::warn, CompletableFuture.delayedExecutor(PERIOD_SECONDS, SECONDS, Runnable::run));

  private final Consumer<String> log;
  private final Executor afterPeriod;

  // Guarded by this.
  private final Map<String, Repeats> open = new HashMap<>();

  private record Repeats(long count, String last) {}

  FailureLog(Consumer<String> log, Executor afterPeriod) {
    this.log = log;
    this.afterPeriod = afterPeriod;
  }

  /** Lines of one kind are repeats, whatever their details. A detail may be a peer's own text. */
  public static void warn(String kind, @Nullable String detail) {
    SHARED.add(
        kind,
        detail == null
            ? kind
            : kind + " (" + Text.printable(NATIVE_CALL.matcher(detail).replaceFirst("")) + ")");
  }

  /** Keeps the first thing that went wrong on a connection, for the work that then fails on it. */
  public static void note(Channel connection, String detail) {
    connection.attr(DETAIL).setIfAbsent(detail);
  }

  public static @Nullable String noted(Channel connection) {
    return connection.attr(DETAIL).get();
  }

  void add(String kind, String line) {
    String key;
    synchronized (this) {
      key = open.size() < MOST_KINDS || open.containsKey(kind) ? kind : OTHER_KINDS;
      Repeats before = open.get(key);
      open.put(key, new Repeats(before == null ? 0 : before.count + 1, line));
      if (before != null) {
        return;
      }
    }
    log.accept(line);
    afterPeriod.execute(() -> endPeriod(key));
  }

  /** Makes every kind new again, and drops the repeats that have yet to be logged. */
  synchronized void clear() {
    open.clear();
  }

  private void endPeriod(String key) {
    Repeats repeats;
    synchronized (this) {
      repeats = open.remove(key);
      if (repeats == null || repeats.count == 0) {
        return;
      }
      open.put(key, new Repeats(0, ""));
    }
    log.accept(
        repeats.count
            + (key.isEmpty() ? " other failures" : " more")
            + " in "
            + PERIOD_SECONDS
            + " s, the last: "
            + repeats.last);
    afterPeriod.execute(() -> endPeriod(key));
  }
}
