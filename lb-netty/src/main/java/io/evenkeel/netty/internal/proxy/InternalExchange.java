package io.evenkeel.netty.internal.proxy;

import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.Filter;
import io.netty.handler.codec.http.HttpResponse;
import java.util.function.Consumer;

/** What the library's own filters may do to an exchange, beyond the public interface. */
public interface InternalExchange extends Exchange {
  /** Tells the listener of this exchange's end, whether or not the proxy has listeners. */
  void observe(AccessListener listener);

  /**
   * Like {@link #onEnd}, but runs before the response's last byte is written. A client that has the
   * whole response can then count on the action having run, whichever connection it uses next.
   */
  void beforeLastByte(Runnable action);

  /** Runs the action after the last filter, with the backend that the request goes to. */
  void beforeForward(Consumer<Backend> action);

  /** Like {@link #onResponse}, but runs after all of those callbacks. */
  void afterResponseCallbacks(Consumer<HttpResponse> change);

  /**
   * Visits the filters that have yet to run. Until the request has its route, the sticky filters of
   * all routes stand for that route's.
   */
  void forEachFilterAhead(Consumer<Filter> visitor);

  StickyRoutes stickyRoutes();

  /** Whether the pool could not serve, so that the fallback has the request. */
  boolean hasFallenBack();
}
