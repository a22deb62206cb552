package io.evenkeel.netty.internal.http1;

import io.evenkeel.netty.internal.channel.Sockets;
import io.evenkeel.netty.internal.message.Headers;
import io.evenkeel.netty.internal.stream.Acceptor;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http2.Http2StreamChannel;
import io.netty.handler.codec.http2.HttpConversionUtil.ExtensionHeaderNames;
import io.netty.util.ReferenceCountUtil;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Predicate;

/**
 * Takes requests from an application's own codec and handlers. Those emit pipelined requests at
 * once, possibly aggregated and possibly outside any read, and may pause the channel themselves.
 */
@SuppressWarnings("NullAway.Init") // Netty calls handlerAdded before anything else
final class DecodedRequests extends ChannelInboundHandlerAdapter implements RequestSource {
  /** Each state leads to the next, HOLDING back to BETWEEN_REQUESTS, and any to DISCARDING. */
  private enum State {
    BETWEEN_REQUESTS,
    IN_REQUEST,
    /** A whole request has been passed on, and what follows waits for its response. */
    HOLDING,
    DISCARDING
  }

  private record Waiting(Object part, long footprint) {}

  private final Acceptor acceptor;
  private final Predicate<Channel> admits;
  private final boolean answersHalfClosed;
  private final Http1ServerConnection connection;
  private final ApplicationTraffic traffic = new ApplicationTraffic(this::onResponseWritten);
  private final ArrayDeque<Waiting> backlog = new ArrayDeque<>(2);

  private ChannelHandlerContext ctx;
  private State state = State.BETWEEN_REQUESTS;
  private long footprint;
  private boolean reading = true;

  /** Whether this handler, and not one of the application's, turned reading off. */
  private boolean pausedChannel;

  /** Whether a half-close is being held back until the requests before it have been served. */
  private boolean holdsEndOfInput;

  DecodedRequests(Acceptor acceptor, Predicate<Channel> admits) {
    this.admits = admits;
    this.acceptor = acceptor;
    this.answersHalfClosed = acceptor.settings().answersHalfClosed();
    this.connection = new Http1ServerConnection(acceptor, this);
  }

  @Override
  public void handlerAdded(ChannelHandlerContext ctx) {
    this.ctx = ctx;
    if (!admits.test(ctx.channel())) {
      state = State.DISCARDING;
      Sockets.reset(ctx.channel());
      return;
    }
    traffic.attach(ctx.pipeline());
    ctx.pipeline().addAfter(ctx.name(), null, connection);
    if (!ctx.channel().config().isAutoRead()) {
      ctx.read();
    }
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext ctx) {
    releaseBacklog();
    for (ChannelHandler companion : List.of(traffic, connection)) {
      if (ctx.pipeline().context(companion) != null) {
        ctx.pipeline().remove(companion);
      }
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext ctx, Object message) {
    if (!(message instanceof HttpObject part)) {
      ctx.fireChannelRead(message);
    } else if (state == State.DISCARDING) {
      ReferenceCountUtil.release(part);
    } else {
      if (part instanceof HttpRequest head && ctx.channel() instanceof Http2StreamChannel) {
        // Netty's codec describes the stream in these headers, which mean nothing to an upstream.
        for (ExtensionHeaderNames extension : ExtensionHeaderNames.values()) {
          head.headers().remove(extension.text());
        }
      }
      if (part instanceof FullHttpRequest whole) {
        enqueue(headOf(whole));
        enqueue(new DefaultLastHttpContent(whole.content(), whole.trailingHeaders()));
      } else {
        enqueue(part);
      }
      deliver();
    }
  }

  /**
   * Splits the head off an aggregated request. A handler may have replaced the body, so the framing
   * headers are set from the actual content.
   */
  private static HttpRequest headOf(FullHttpRequest whole) {
    HttpRequest head =
        new DefaultHttpRequest(
            whole.protocolVersion(), whole.method(), whole.uri(), whole.headers());
    head.setDecoderResult(whole.decoderResult());
    int length = whole.content().readableBytes();
    if (!whole.trailingHeaders().isEmpty()) {
      HttpUtil.setTransferEncodingChunked(head, true);
    } else if (!HttpUtil.isTransferEncodingChunked(head)
        && (length > 0 || HttpUtil.isContentLengthSet(head))) {
      HttpUtil.setContentLength(head, length);
    }
    return head;
  }

  /**
   * Adds a part to the backlog. Only a part that has to wait is measured; most are delivered at
   * once.
   */
  private void enqueue(Object part) {
    long bytes = state == State.HOLDING || !backlog.isEmpty() ? footprintOf(part) : 0;
    backlog.add(new Waiting(part, bytes));
    footprint += bytes;
  }

  private static long footprintOf(Object part) {
    if (part instanceof HttpRequest head) {
      return Headers.footprint(head);
    }
    return (long) Headers.OVERHEAD
        + (part instanceof HttpContent it ? it.content().readableBytes() : 0);
  }

  private void deliver() {
    while (state != State.HOLDING && !backlog.isEmpty()) {
      Waiting next = backlog.remove();
      footprint -= next.footprint;
      if (next.part instanceof Acceptor.Attribute<?> attribute) {
        connection.attach(attribute);
        continue;
      }
      // Content without a head is the rest of a request that the application responded to itself.
      if (next.part instanceof HttpRequest) {
        state = State.IN_REQUEST;
      } else if (state == State.IN_REQUEST && next.part instanceof LastHttpContent) {
        state = State.HOLDING;
      }
      ctx.fireChannelRead(next.part);
    }
    ctx.fireChannelReadComplete();
    updateReading();
    if (holdsEndOfInput) {
      endInputUnlessOwed();
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
    Acceptor.Attribute<?> attribute = acceptor.attributeOf(event);
    if (attribute != null) {
      if (state != State.DISCARDING) {
        enqueue(attribute); // queued, so that it stays just before its request
      }
    } else if (event instanceof ChannelInputShutdownEvent
        && answersHalfClosed
        && state != State.DISCARDING) {
      holdsEndOfInput = true;
      endInputUnlessOwed();
    } else {
      ctx.fireUserEventTriggered(event);
    }
  }

  private void endInputUnlessOwed() {
    boolean owed =
        state == State.HOLDING
            || (state == State.BETWEEN_REQUESTS && (!backlog.isEmpty() || traffic.owesResponse()));
    if (!owed) {
      holdsEndOfInput = false;
      ctx.fireUserEventTriggered(ChannelInputShutdownEvent.INSTANCE);
    }
  }

  /**
   * Called when a response has been written. Between the proxy's requests, it must have been the
   * application's.
   */
  private void onResponseWritten() {
    if (state == State.BETWEEN_REQUESTS) {
      later(
          () -> {
            connection.onApplicationResponded();
            deliver();
          });
    }
  }

  @Override
  public void next() {
    state = State.BETWEEN_REQUESTS;
    reading = true;
    if (backlog.isEmpty() && !holdsEndOfInput) {
      updateReading();
    } else {
      later(this::deliver);
    }
  }

  private void later(Runnable step) {
    ctx.executor()
        .execute(
            () -> {
              if (!ctx.isRemoved() && state != State.DISCARDING) {
                step.run();
              }
            });
  }

  @Override
  public boolean hasInput() {
    return !backlog.isEmpty() || traffic.hasOpenRequest();
  }

  @Override
  public boolean isStalled() {
    return traffic.isStalled() && ctx.channel().config().isAutoRead();
  }

  @Override
  public boolean isInHead() {
    return false;
  }

  @Override
  public long footprint() {
    return footprint;
  }

  @Override
  public void setReading(boolean reading) {
    this.reading = reading;
    updateReading();
  }

  @Override
  public void discardInput() {
    state = State.DISCARDING;
    releaseBacklog();
    setReading(true);
  }

  @Override
  public long firstRequestNanos(Acceptor.Settings settings) {
    return settings.idleNanos();
  }

  @Override
  public void sendHead(HttpResponse head) {
    ctx.write(head, ctx.voidPromise());
  }

  @Override
  public void sendContent(HttpContent content) {
    ctx.write(content, ctx.voidPromise());
  }

  @Override
  public boolean canUpgrade() {
    return backlog.isEmpty();
  }

  @Override
  public void upgrade(ChannelHandler relay) {
    // The relay goes directly behind the codec, so the application's handlers never see raw bytes.
    ChannelPipeline pipeline = ctx.pipeline();
    ChannelHandlerContext watcher = pipeline.context(traffic);
    pipeline.addBefore((watcher != null ? watcher : ctx).name(), null, relay);
    ApplicationTraffic.codecs(pipeline).forEach(codec -> pipeline.remove(codec.handler()));
  }

  /**
   * Pauses or resumes reading. A pause is applied again each time, since the application may have
   * lifted it. A pause that the application made is never lifted here.
   */
  private void updateReading() {
    boolean pause = !reading || !backlog.isEmpty();
    if (pause || pausedChannel) {
      pausedChannel = pause;
      ctx.channel().config().setAutoRead(!pause);
    }
  }

  private void releaseBacklog() {
    backlog.forEach(waiting -> ReferenceCountUtil.release(waiting.part));
    backlog.clear();
    footprint = 0;
  }
}
