package io.evenkeel.gateway.exit;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.turbo.TurboFilter;
import ch.qos.logback.core.spi.FilterReply;
import org.jspecify.annotations.Nullable;
import org.slf4j.Marker;

/**
 * Ends the process when an {@link OutOfMemoryError} is logged, which is all that Netty and the
 * library do with one that they catch. Logback calls a turbo filter before it allocates an event,
 * so this works with a full heap, where an appender would never be reached.
 */
final class OutOfMemoryFilter extends TurboFilter {
  @Override
  public FilterReply decide(
      @Nullable Marker marker,
      Logger logger,
      Level level,
      @Nullable String format,
      @Nullable Object @Nullable [] arguments,
      @Nullable Throwable failure) {
    Exit.ifOutOfMemory(failure);
    // In a call with placeholders, the throwable is still among the arguments at this point.
    if (arguments != null) {
      for (Object argument : arguments) {
        if (argument instanceof Throwable thrown) {
          Exit.ifOutOfMemory(thrown);
        }
      }
    }
    return FilterReply.NEUTRAL;
  }
}
