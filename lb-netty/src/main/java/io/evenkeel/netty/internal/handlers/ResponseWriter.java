package io.evenkeel.netty.internal.handlers;

import io.evenkeel.netty.internal.message.Framing;
import io.evenkeel.netty.internal.message.HopByHop;
import io.evenkeel.netty.internal.message.Statuses;
import io.evenkeel.netty.internal.stream.ServerStream;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import org.jspecify.annotations.Nullable;

/** Puts what the application's handlers write onto the client's stream, framed as that needs it. */
final class ResponseWriter {
  /** The transitions lead downward, except from INTERIM back to AWAITED. */
  enum State {
    AWAITED,
    /** A 1xx head has been sent, and its empty content may follow. */
    INTERIM,
    BODY,
    /** The head allows no body, so content is dropped. */
    NO_BODY,
    WHOLE
  }

  private final ServerStream client;
  private final boolean toHead;
  private State state = State.AWAITED;

  /** A head that the proxy sent without a body, which only it can know of a gRPC error. */
  private @Nullable HttpResponse bodiless;

  ResponseWriter(ServerStream client, HttpMethod method) {
    this.client = client;
    this.toHead = method.equals(HttpMethod.HEAD);
  }

  boolean hasBegun() {
    return state != State.AWAITED && state != State.INTERIM;
  }

  boolean isWhole() {
    return state == State.WHOLE;
  }

  void expectNoBodyAfter(HttpResponse head) {
    bodiless = head;
  }

  /** Writes and releases the message, or throws if it is out of place. */
  void write(Object message) {
    try {
      if (message instanceof HttpResponse head) {
        writeHead(head);
      }
      if (message instanceof HttpContent content) {
        writeContent(content);
      } else if (!(message instanceof HttpResponse)) {
        throw new IllegalArgumentException("a handler wrote a " + message.getClass().getName());
      }
      client.flush();
    } finally {
      ReferenceCountUtil.release(message);
    }
  }

  private void writeHead(HttpResponse head) {
    if (hasBegun()) {
      throw new IllegalStateException("a handler wrote a second response");
    }
    HttpResponse sent =
        new DefaultHttpResponse(head.protocolVersion(), head.status(), head.headers().copy());
    int status = head.status().code();
    if (status < 200) {
      state = State.INTERIM;
      client.sendInterim(sent);
      return;
    }
    boolean allowed = !toHead && Statuses.allowsContent(status);
    if (allowed && head instanceof FullHttpResponse whole) {
      Framing.ofWhole(whole).restore(sent.headers());
    }
    HopByHop.keepOnlyClose(sent.headers());
    boolean hasBody =
        allowed
            && (head instanceof FullHttpResponse whole
                ? Framing.ofWhole(whole).announcesBody()
                : head != bodiless || sent.headers().contains(HttpHeaderNames.TRANSFER_ENCODING));
    state = hasBody ? State.BODY : State.NO_BODY;
    client.sendHead(sent, hasBody);
  }

  private void writeContent(HttpContent content) {
    LastHttpContent last = content instanceof LastHttpContent it ? it : null;
    switch (state) {
      case INTERIM -> state = last == null ? state : State.AWAITED;
      case BODY -> {
        ByteBuf bytes = content.content().retain();
        state = last == null ? state : State.WHOLE;
        client.sendContent(
            last == null
                ? new DefaultHttpContent(bytes)
                : new DefaultLastHttpContent(bytes, last.trailingHeaders()));
      }
      case NO_BODY -> {
        if (last != null) {
          state = State.WHOLE;
          client.sendContent(LastHttpContent.EMPTY_LAST_CONTENT);
        }
      }
      case AWAITED, WHOLE ->
          throw new IllegalStateException("a handler wrote content out of place");
    }
  }
}
