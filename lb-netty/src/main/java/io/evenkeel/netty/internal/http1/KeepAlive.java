package io.evenkeel.netty.internal.http1;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.netty.internal.message.HopByHop;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the Keep-Alive header, in which a server says how long it keeps an idle connection. */
final class KeepAlive {
  static final long UNSTATED = Long.MAX_VALUE;

  private static final Pattern TIMEOUT =
      Pattern.compile("(?i)(?:^|[,; ])timeout *= *\"?([0-9]{1,9})(?![0-9])");

  /** A server repeats the same value in each response, so it is parsed once. */
  private String lastValue = "";

  private long timeoutNanos = UNSTATED;

  void read(HttpHeaders headers) {
    if (!headers.contains(HopByHop.KEEP_ALIVE)
        || headers.contains(HopByHop.KEEP_ALIVE, lastValue, false)) {
      return;
    }
    lastValue = String.join(",", headers.getAll(HopByHop.KEEP_ALIVE));
    Matcher timeout = TIMEOUT.matcher(lastValue);
    if (timeout.find()) {
      timeoutNanos = SECONDS.toNanos(Long.parseLong(timeout.group(1)));
    }
  }

  /** The last timeout that was stated, or {@link #UNSTATED}. */
  long timeoutNanos() {
    return timeoutNanos;
  }
}
