package io.evenkeel.netty.internal.stream;

import io.evenkeel.netty.internal.memory.Ledger;
import io.evenkeel.netty.internal.message.Refusal;
import io.netty.handler.codec.http.HttpResponse;

/**
 * A client's request, and the response to it. After {@link #finish} the listener hears only {@code
 * onEnd}: with {@link Cause#COMPLETED} once the last byte has been written to the socket, which may
 * be before {@code finish} returns.
 */
public interface ServerStream extends Stream {
  /** What the client does. */
  interface Listener extends Stream.Listener {
    /** The rest of the request is unacceptable. The stream is still open for an error response. */
    default void onRefusal(Refusal refusal) {}
  }

  /** Call before anything else, and before {@link Acceptor#accept} returns. */
  void listen(Listener listener);

  /** Where to charge what is held for this request. */
  Ledger ledger();

  void sendInterim(HttpResponse head);

  /** Frames and writes the final head. Content follows, if only an empty last one. */
  void sendHead(HttpResponse head, boolean hasBody);

  /**
   * Whether the client sent {@code Expect}, and has neither got 100 Continue nor begun its body.
   */
  boolean isBodyWithheld();

  /** Says, before the final head, that it is unknown where this request ends. */
  void distrustInput();
}
