package io.evenkeel.netty.http.internal.http2;

import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.connection.internal.http.UpstreamEdge;
import io.evenkeel.netty.http.internal.ClientEdge;
import io.evenkeel.netty.http.internal.HttpSettings;
import io.evenkeel.netty.http.internal.OwnAnswers;
import io.evenkeel.netty.http.internal.Peer;
import io.evenkeel.netty.http.internal.ProxyExchange;
import io.evenkeel.netty.internal.access.Recorder;
import io.evenkeel.netty.internal.channel.Deadline;
import io.evenkeel.netty.internal.http2.HeaderConversion;
import io.evenkeel.netty.internal.http2.Http2Connection;
import io.evenkeel.netty.internal.http2.Http2Stream;
import io.evenkeel.netty.internal.memory.HeldBytes;
import io.evenkeel.netty.internal.message.Grpc;
import io.evenkeel.netty.internal.message.Headers;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.message.Refusal;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.util.AsciiString;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One stream of a client's, and so one exchange. */
final class Http2Request extends Http2Stream implements ClientEdge {
  private final HttpSettings settings;
  private final Peer peer;
  private final Deadline timer;
  private @Nullable ProxyExchange exchange;
  private boolean answered;
  private long unwanted;

  Http2Request(Http2Connection link, HttpSettings settings, Peer peer) {
    super(link);
    this.settings = settings;
    this.peer = peer;
    this.timer = new Deadline(link.context().executor(), this::timedOut);
  }

  @Override
  protected void onHead(Http2Headers headers, boolean last) {
    if (!isOpen()) {
      return; // reset before it could begin
    }
    try {
      HttpRequest head = Http2RequestHeads.prepare(headers, !last);
      exchange = new ProxyExchange(settings, this, head, LeaseRequest.any());
      exchange.start();
    } catch (Refusal refusal) {
      boolean toHead = AsciiString.contentEquals("HEAD", headers.method());
      if (Grpc.isGrpc(headers.get(HttpHeaderNames.CONTENT_TYPE))) {
        OwnAnswers.refuseCall(settings, this, refusal);
      } else {
        OwnAnswers.refuse(settings, this, toHead ? HttpMethod.HEAD : HttpMethod.GET, refusal);
      }
    }
  }

  @Override
  protected void onContent(HttpContent content) {
    if (exchange != null) {
      exchange.onRequestContent(content);
    } else {
      unwanted += content.content().readableBytes();
      content.release();
      declineTheRest();
    }
  }

  @Override
  protected void onReadComplete() {
    if (exchange != null) {
      exchange.onRequestReadComplete();
    }
  }

  @Override
  protected void onWritable() {
    if (exchange != null) {
      exchange.onClientWritable();
    } else if (answered && isOpen()) {
      timer.expireIn(settings.idleNanos());
      declineTheRest();
    }
  }

  @Override
  protected void onBroken(ProxyError error) {
    timer.cancel();
    if (exchange != null) {
      exchange.cancel();
      exchange = null;
    }
  }

  @Override
  protected void onClosed() {
    if (exchange == null) {
      timer.cancel();
    }
  }

  private void timedOut() {
    if (exchange != null) {
      exchange.timedOut();
    } else if (!extendIfMoving(timer)) {
      reset(hasSentAll() ? Http2Error.NO_ERROR : Http2Error.CANCEL);
    }
  }

  /** Some clients lose a response that a reset follows, so a small rest is read instead. */
  private void declineTheRest() {
    if (hasSentAll() && !hasPeerEnded() && unwanted > HeldBytes.LIMIT) {
      reset(Http2Error.NO_ERROR);
    }
  }

  @Override
  public Channel channel() {
    return link.context().channel();
  }

  @Override
  public Peer peer() {
    return peer;
  }

  @Override
  public Deadline timer() {
    return timer;
  }

  @Override
  public void sendInterim(HttpResponse head) {
    sendHead(head, true);
  }

  @Override
  public void sendHead(HttpResponse head, boolean hasBody) {
    sendHeaders(
        HeaderConversion.write(head.headers()).status(head.status().codeAsText()), !hasBody);
    Headers.recycle(head.headers());
  }

  @Override
  public void distrust() {
    // Streams are framed apart, so one bad request casts no doubt on the next.
  }

  @Override
  public void finished() {
    exchange = null;
    answered = true;
    if (!isOpen()) {
      timer.cancel();

    } else {
      setReading(true);
      timer.expireIn(settings.idleNanos());
    }
  }

  @Override
  public void cut() {
    exchange = null;
    timer.cancel();
    reset(Http2Error.INTERNAL_ERROR);
  }

  @Override
  public void abort() {
    cut();
  }

  @Override
  public void tunnel(
      HttpResponse head, UpstreamEdge upstream, Recorder recorder, Consumer<Outcome> onEnd) {
    throw new IllegalStateException("HTTP/2 has no upgrade");
  }
}
