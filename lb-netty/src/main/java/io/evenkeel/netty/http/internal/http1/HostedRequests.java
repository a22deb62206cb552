package io.evenkeel.netty.http.internal.http1;

import io.evenkeel.netty.http.exchange.RequestAttribute;
import io.evenkeel.netty.http.internal.HttpSettings;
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
import io.netty.util.ReferenceCountUtil;
import java.util.ArrayDeque;
import java.util.List;

/**
 * Stands behind a host's own codec and handlers. Those emit pipelined requests at once, possibly
 * aggregated and possibly outside any read, and may pause the channel for reasons of their own.
 */
@SuppressWarnings("NullAway.Init") // Netty calls handlerAdded before anything else
final class HostedRequests extends ChannelInboundHandlerAdapter implements RequestSource {
  private final boolean answersHalfClosed;
  private final Http1Client client;
  private final HostTraffic traffic = new HostTraffic(this::hostAnswered);
  private final ArrayDeque<Object> backlog = new ArrayDeque<>(2);

  private ChannelHandlerContext ctx;
  private boolean busy;
  private boolean holding;
  private boolean discarding;
  private boolean reading = true;
  private boolean paused;
  private boolean holdsEndOfInput;

  HostedRequests(HttpSettings settings) {
    this.answersHalfClosed = settings.answersHalfClosed();
    this.client = new Http1Client(settings, this);
  }

  @Override
  public void handlerAdded(ChannelHandlerContext ctx) {
    this.ctx = ctx;
    traffic.attach(ctx.pipeline());
    ctx.pipeline().addAfter(ctx.name(), null, client);
    if (!ctx.channel().config().isAutoRead()) {
      ctx.read();
    }
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext ctx) {
    releaseBacklog();
    for (ChannelHandler companion : List.of(traffic, client)) {
      if (ctx.pipeline().context(companion) != null) {
        ctx.pipeline().remove(companion);
      }
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext ctx, Object message) {
    if (!(message instanceof HttpObject part)) {
      ctx.fireChannelRead(message);
    } else if (discarding) {
      ReferenceCountUtil.release(part);
    } else {
      if (part instanceof FullHttpRequest whole) {
        backlog.add(headOf(whole));
        backlog.add(new DefaultLastHttpContent(whole.content(), whole.trailingHeaders()));
      } else {
        backlog.add(part);
      }
      deliver();
    }
  }

  /** A handler may have replaced the body, so the framing is taken from what is really there. */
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

  private void deliver() {
    while (!holding && !backlog.isEmpty()) {
      Object part = backlog.remove();
      busy |= part instanceof HttpRequest;
      // Without a head, it is the rest of a request that the host answered itself.
      holding = busy && part instanceof LastHttpContent;
      ctx.fireChannelRead(part);
    }
    ctx.fireChannelReadComplete();
    updateReading();
    if (holdsEndOfInput && !holding) {
      endInputUnlessOwed();
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
    if (event instanceof RequestAttribute) {
      backlog.add(event); // it keeps its place before its request
    } else if (event instanceof ChannelInputShutdownEvent && answersHalfClosed && !discarding) {
      holdsEndOfInput = true;
      endInputUnlessOwed();
    } else {
      ctx.fireUserEventTriggered(event);
    }
  }

  private void endInputUnlessOwed() {
    if (!holding && (busy || (backlog.isEmpty() && !traffic.owesAnswer()))) {
      holdsEndOfInput = false;
      ctx.fireUserEventTriggered(ChannelInputShutdownEvent.INSTANCE);
    }
  }

  private void hostAnswered() {
    if (!busy) {
      later(
          () -> {
            client.becameIdle();
            deliver();
          });
    }
  }

  @Override
  public void next() {
    busy = false;
    holding = false;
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
              if (!ctx.isRemoved() && !discarding) {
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
  public void setReading(boolean reading) {
    this.reading = reading;
    updateReading();
  }

  @Override
  public void discardInput() {
    discarding = true;
    releaseBacklog();
    setReading(true);
  }

  @Override
  public long firstRequestNanos(HttpSettings settings) {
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
  public boolean canTunnel() {
    return backlog.isEmpty();
  }

  @Override
  public void tunnel(ChannelHandler leg) {
    // Right behind the codec, so that the host's HTTP handlers never meet raw bytes.
    ChannelPipeline pipeline = ctx.pipeline();
    ChannelHandlerContext watcher = pipeline.context(traffic);
    pipeline.addBefore((watcher != null ? watcher : ctx).name(), null, leg);
    HostTraffic.codecs(pipeline).forEach(codec -> pipeline.remove(codec.handler()));
  }

  /** Insists on its own pause, which the host's handlers may have lifted, but never on reading. */
  private void updateReading() {
    boolean pause = !reading || !backlog.isEmpty();
    if (pause || paused) {
      paused = pause;
      ctx.channel().config().setAutoRead(!pause);
    }
  }

  private void releaseBacklog() {
    backlog.forEach(ReferenceCountUtil::release);
    backlog.clear();
  }
}
