package io.evenkeel.netty.http.exchange;

import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.function.Consumer;

/**
 * The request as one attempt is about to send it. Changes hold for that attempt alone. The library
 * implements it. Use it only within the callback that is given it, on the client's event loop.
 */
public interface UpstreamRequest {
  /** The name of the pool. */
  String pool();

  /** The upstream that was chosen, and that is connected by now. */
  Upstream upstream();

  /** 1 the first time that the request is sent, 2 for a retry or a hedge after that, and so on. */
  int number();

  /** The path and query, undecoded. */
  String target();

  /** Replaces the path and query, which must begin with a slash. */
  void setTarget(String target);

  /** A copy of the request's headers, which may be changed as a filter changes the request's. */
  HttpHeaders headers();

  /** Tells the listener once how this attempt went, when it has ended. */
  void onEnd(Consumer<Outcome> listener);
}
