package io.evenkeel.netty.internal.stream;

import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;

/** A request to an upstream, and its response. After {@link #finish} the listener hears nothing. */
public interface ClientStream extends Stream {
  /** What the upstream does. Heads come without their hop-by-hop headers. */
  interface Listener extends Stream.Listener {
    default void onInterim(HttpResponse head) {}

    /**
     * The final head, which content follows; or a 101, on which the listener must upgrade or reset
     * before it returns.
     */
    void onHead(HttpResponse head, boolean hasBody);
  }

  /** Writes the head without flushing, and leaves it unchanged for another attempt. */
  void sendHead(HttpRequest head, Listener listener);

  /** Whether the upstream, having answered, may still take the rest of the request. */
  boolean takesRestOfRequest();

  /** Whether the final head, which must have come, left the length of its body open. */
  boolean isOpenEnded();

  /**
   * Like {@link #setTimeout}, but the stream may be silent for as long as its connection lives.
   * After so long a silence the upstream is asked for a sign of life, if the protocol has a way.
   */
  default void setLivenessTimeout(long nanos) {
    clearTimeout();
  }
}
