package io.evenkeel.netty.internal.proxy;

import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.internal.message.ProxyError;
import io.netty.handler.codec.http.FullHttpResponse;

/** What the library's own filters may do to an exchange, beyond the public interface. */
public interface InternalExchange extends Exchange {
  /** Tells the listener of this exchange's end, whether or not the proxy has listeners. */
  void observe(AccessListener listener);

  /** Sends one of the proxy's error responses, and records the error for the access log. */
  void respond(ProxyError error, FullHttpResponse response);

  /**
   * Like {@link #onEnd}, but runs before the response's last byte is written. A client that has the
   * whole response can then count on the action having run, whichever connection it uses next.
   */
  void beforeLastByte(Runnable action);
}
