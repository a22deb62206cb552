package io.evenkeel.netty.internal.http1;

import static java.util.Objects.requireNonNull;

import io.evenkeel.netty.internal.channel.Sockets;
import io.evenkeel.netty.internal.memory.ChannelAccount;
import io.evenkeel.netty.internal.memory.Ledger;
import io.evenkeel.netty.internal.message.Refusal;
import io.evenkeel.netty.internal.stream.ServerStream;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import org.jspecify.annotations.Nullable;

/** The request that an HTTP/1 client is making, and the framing of its response. */
final class Http1ServerStream extends Http1Stream<ServerStream.Listener> implements ServerStream {
  /** How far the request has come. The transitions lead only downward, until the next request. */
  private enum Request {
    /** The client may wait for 100 Continue before it sends the body. */
    BODY_WITHHELD,
    BODY_COMING,
    ENDED,
    /** It is unknown where the request ends, so no further request can be read. */
    UNDELIMITED
  }

  private final Http1ServerConnection connection;
  private final RequestSource source;
  private final ResponseFraming framing = new ResponseFraming();
  private Request request = Request.ENDED;
  private @Nullable HeldResponse held;

  Http1ServerStream(
      Http1ServerConnection connection,
      ChannelHandlerContext ctx,
      ChannelAccount account,
      RequestSource source) {
    super(ctx, account);
    this.connection = connection;
    this.source = source;
  }

  // For the connection.

  /** Checks a new request's head, and puts it into the form in which it is forwarded. */
  void begin(HttpRequest head) throws Refusal {
    request = Request.BODY_COMING;
    framing.begin(head);
    noteHopByHopTrailers(head.headers());
    boolean expects = HttpUtil.is100ContinueExpected(head);
    framing.setRequestLength(RequestHeads.prepare(head));
    if (expects && framing.requestHasBody()) {
      request = Request.BODY_WITHHELD;
    }
  }

  /** Passes a piece of the body on if it is wanted, and otherwise releases it. */
  void onContent(HttpContent content, boolean wanted) {
    if (request != Request.UNDELIMITED) {
      request = content instanceof LastHttpContent ? Request.ENDED : Request.BODY_COMING;
    }
    if (wanted && listener != null) {
      removeHopByHopTrailers(content);
      listener.onContent(content);
    } else {
      content.release();
    }
  }

  void onRefusal(Refusal refusal) {
    requireNonNull(listener).onRefusal(refusal);
  }

  boolean hasRequestEnded() {
    return request == Request.ENDED;
  }

  /** Whether the client may still be sending. A shutdown does not wait on a mere chance of that. */
  boolean clientMayGoOn() {
    return request == Request.UNDELIMITED
        || (!hasRequestEnded() && framing.requestHasBody())
        || (framing.closesUnasked() && !connection.isLeaving());
  }

  /** Whether the client would take the connection's end for the end of the last response. */
  boolean endsWithConnection() {
    return framing.isCloseDelimited();
  }

  // For the stream's owner.

  @Override
  public void listen(ServerStream.Listener listener) {
    this.listener = listener;
  }

  @Override
  public Ledger ledger() {
    return account.ledger();
  }

  @Override
  public boolean isBodyWithheld() {
    return request == Request.BODY_WITHHELD;
  }

  @Override
  public void sendInterim(HttpResponse head) {
    if (head.status().code() == 100 && isBodyWithheld()) {
      request = Request.BODY_COMING;
    }
    if (framing.takesInterim()) {
      source.sendHead(head.setProtocolVersion(HttpVersion.HTTP_1_1));
      source.sendContent(LastHttpContent.EMPTY_LAST_CONTENT);
    }
  }

  @Override
  public void sendHead(HttpResponse head, boolean hasBody) {
    if (hasBody
        && hasRequestEnded()
        && framing.dependsOnTrailers(head)
        && HeldResponse.isWorthHolding(head, ledger())) {
      held = new HeldResponse(head, ctx.executor(), ledger(), this::stopHolding);
    } else {
      writeHead(head, hasBody);
    }
  }

  private void writeHead(HttpResponse head, boolean hasBody) {
    // A withheld body may or may not follow, so the next request could not be found.
    if (connection.isLeaving()
        || head.headers().contains(HttpHeaderNames.CONNECTION)
        || isBodyWithheld()
        || (!hasRequestEnded() && !framing.isRestWorthReading(head))) {
      framing.closeAfterResponse();
    }
    framing.frame(head, hasBody);
    if (framing.isCloseDelimited()) {
      // Netty would answer a half-close with an orderly close, and a cut body would look whole.
      Sockets.allowHalfClosure(channel());
    }
    source.sendHead(head);
  }

  @Override
  public void sendContent(HttpContent content) {
    if (held != null) {
      if (!(content instanceof LastHttpContent last)) {
        held.add(content);
        return;
      }
      if (!last.trailingHeaders().isEmpty()) {
        held.head.headers().remove(HttpHeaderNames.CONTENT_LENGTH);
      }
      writeHeld();
    }
    source.sendContent(content);
  }

  @Override
  public void flush() {
    if (held != null) {
      held.beginWaiting();
    }
    super.flush();
  }

  private void stopHolding() {
    writeHeld();
    flush();
  }

  private void writeHeld() {
    HeldResponse response = held;
    if (response == null) {
      return;
    }
    held = null;
    ByteBuf soFar = response.end();
    writeHead(response.head, true);
    if (soFar.isReadable()) {
      source.sendContent(new DefaultHttpContent(soFar));
    }
  }

  @Override
  void detach() {
    super.detach();
    if (held != null) {
      held.end().release();
      held = null;
    }
  }

  @Override
  public void setReading(boolean reading) {
    source.setReading(reading);
  }

  @Override
  public void distrustInput() {
    request = Request.UNDELIMITED;
    framing.closeAfterResponse();
  }

  @Override
  public void finish() {
    clearTimeout();
    connection.finishResponse(framing.keepsAlive());
  }

  @Override
  public void reset() {
    writeHeld();
    detach();
    connection.cutResponse();
  }

  @Override
  public boolean upgrade(ChannelHandler leg) {
    ctx.flush();
    if (!channel().isActive() || !source.canUpgrade()) {
      return false;
    }
    detach();
    source.upgrade(leg);
    ctx.pipeline().remove(connection);
    return true;
  }
}
