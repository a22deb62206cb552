package io.evenkeel.netty.internal.http2;

import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.netty.internal.message.Grpc;
import io.evenkeel.netty.internal.message.Headers;
import io.evenkeel.netty.internal.message.Refusal;
import io.evenkeel.netty.internal.stream.Acceptor;
import io.evenkeel.netty.internal.stream.Cause;
import io.evenkeel.netty.internal.stream.ServerStream;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.util.AsciiString;

/** One request of an HTTP/2 client, and its response. */
final class Http2ServerStream extends Http2Stream<ServerStream.Listener> implements ServerStream {
  /** A client may have a whole window on its way when it reads the response. */
  private static final int MOST_UNWANTED = 2 * ReceiveWindow.LARGEST;

  /** The transitions lead only downward. */
  private enum State {
    /** The client may wait for 100 Continue before it sends the body. */
    BODY_WITHHELD,
    SERVING,
    /** The response is whole. Its last bytes, or the request's, may still be on their way. */
    FINISHING
  }

  private final Http2ServerConnection server;
  private final Acceptor acceptor;
  private State state = State.SERVING;
  private int status;

  /** How much of the request's body came after the response. */
  private long unwanted;

  Http2ServerStream(Http2ServerConnection server, Acceptor acceptor) {
    super(server);
    this.server = server;
    this.acceptor = acceptor;
  }

  // From the client.

  @Override
  void onHead(Http2Headers headers, boolean last) {
    if (!isOpen()) {
      return; // it was reset before it could begin
    }
    if (!Http2RequestHeads.isComplete(headers)) {
      reset(Http2Error.PROTOCOL_ERROR);
      return;
    }
    HttpRequest head;
    try {
      head = Http2RequestHeads.prepare(headers, !last);
    } catch (Refusal refusal) {
      acceptor.refuse(this, refusal, formFor(headers));
      return;
    }
    if (!last && HttpUtil.is100ContinueExpected(head)) {
      state = State.BODY_WITHHELD;
    }
    acceptor.accept(this, head, LeaseRequest.any());
  }

  private static Acceptor.Form formFor(Http2Headers headers) {
    if (Grpc.isGrpc(headers.get(HttpHeaderNames.CONTENT_TYPE))) {
      return Acceptor.Form.GRPC;
    }
    return AsciiString.contentEquals("HEAD", headers.method())
        ? Acceptor.Form.HEAD_ONLY
        : Acceptor.Form.USUAL;
  }

  @Override
  void onContent(HttpContent content) {
    if (state != State.FINISHING && listener != null) {
      state = State.SERVING;
      listener.onContent(content);
    } else {
      unwanted += content.content().readableBytes();
      content.release();
      if (!isError() && !hasPeerEnded()) {
        startIdleTimerIfOpen();
      }
      declineRestOfRequest();
    }
  }

  @Override
  void onReadComplete() {
    if (state != State.FINISHING && listener != null) {
      listener.onReadComplete();
    }
  }

  @Override
  void onWritable() {
    if (state == State.FINISHING) {
      if (hasSentAll()) {
        end(Cause.COMPLETED);
      }
      if (!hasSentAll() || !hasPeerEnded()) {
        startIdleTimerIfOpen();
      }
      declineRestOfRequest();
    } else if (listener != null) {
      listener.onWritable();
    }
  }

  @Override
  void onWriteFailed() {
    noteBroken(Cause.CANCELLED);
  }

  @Override
  void onPeerEndedLast() {
    server.wakeClient();
  }

  /** However a client breaks a stream off, that says nothing of the upstream. */
  @Override
  void end(Cause cause) {
    boolean ours =
        cause == Cause.COMPLETED || cause == Cause.OUT_OF_MEMORY || cause == Cause.IDLE_TIMEOUT;
    super.end(ours ? cause : Cause.CANCELLED);
  }

  /** Most streams close with the flush that follows their end, and so never need a timer. */
  void startIdleTimerIfOpen() {
    if (isOpen()) {
      setTimeout(acceptor.settings().idleNanos());
    }
  }

  @Override
  void onTimeout() {
    if (state == State.FINISHING) {
      end(Cause.IDLE_TIMEOUT);
      reset(hasSentAll() ? Http2Error.NO_ERROR : Http2Error.CANCEL);
    } else if (listener != null) {
      listener.onTimeout();
    }
  }

  /**
   * Whether the client may end its body short of Content-Length without a reset. curl does that on
   * a redirect or an error, and loses the response if it is reset.
   */
  boolean mayEndShort() {
    return !hasPeerEnded() && (status >= 300 || state == State.FINISHING);
  }

  private boolean isError() {
    return status >= 400;
  }

  /**
   * Some clients lose a response that a reset follows, so the rest of the request is read instead.
   * curl sends all of it before it follows a redirect. Only a large rest after an error is refused.
   */
  private void declineRestOfRequest() {
    if (isError() && hasSentAll() && !hasPeerEnded() && unwanted > MOST_UNWANTED) {
      reset(Http2Error.NO_ERROR);
    }
  }

  // For the stream's owner.

  @Override
  public void listen(ServerStream.Listener listener) {
    this.listener = listener;
  }

  @Override
  public boolean isBodyWithheld() {
    return state == State.BODY_WITHHELD;
  }

  @Override
  public void sendInterim(HttpResponse head) {
    if (head.status().code() == 100) {
      state = State.SERVING;
    }
    sendHead(head, true);
  }

  @Override
  public void sendHead(HttpResponse head, boolean hasBody) {
    status = head.status().code();
    if (head.headers().contains(HttpHeaderNames.CONNECTION)) {
      server.drain();
    }
    sendHeaders(HeaderConversion.writeResponse(head), !hasBody);
    Headers.recycle(head.headers());
  }

  @Override
  public void distrustInput() {
    // Streams are framed apart, so one bad request casts no doubt on the next.
  }

  @Override
  public void finish() {
    state = State.FINISHING;
    clearTimeout();
    setReading(true);
    if (!isError() && !hasPeerEnded()) {
      server.liftWindow(id());
    }
    server.timeAfterFlush(this);
    if (hasSentAll()) {
      end(Cause.COMPLETED);
    }
  }

  @Override
  public void reset() {
    reset(Http2Error.INTERNAL_ERROR);
  }
}
