package io.evenkeel.netty.internal.handlers;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.netty.internal.channel.Sockets;
import io.evenkeel.netty.internal.memory.Ledger;
import io.evenkeel.netty.internal.message.Framing;
import io.evenkeel.netty.internal.message.Grpc;
import io.evenkeel.netty.internal.message.Headers;
import io.evenkeel.netty.internal.message.HopByHop;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.message.Refusal;
import io.evenkeel.netty.internal.stream.Acceptor;
import io.evenkeel.netty.internal.stream.Cause;
import io.evenkeel.netty.internal.stream.ServerStream;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A client's stream with the application's handlers in between. The request is read through a
 * channel of its own, and the exchange starts if the head reaches the end of that pipeline. The
 * exchange's response is written back through it. Flow control and timeouts pass straight through.
 */
public final class HandledStream implements ServerStream, RequestChannel.Transport {
  private static final Logger LOG = LoggerFactory.getLogger(HandledStream.class);

  /** Starts the exchange for a request that the handlers have passed on. */
  public interface Proxy {
    void start(ServerStream stream, HttpRequest head, LeaseRequest attributes);
  }

  /** The transitions lead only downward. */
  private enum State {
    /** The handlers have the request, and there is no exchange. */
    HANDLING,
    PROXYING,
    /** The exchange has written its last piece, but may still want the rest of the request. */
    PROXY_RESPONDED,
    /** The exchange has finished, and the handlers still hold part of the response. */
    PROXY_FINISHED,
    /** The client's stream has been finished or given up, and must not be used. */
    OVER
  }

  private final ServerStream client;
  private final Acceptor acceptor;
  private final Proxy proxy;
  private final RequestChannel channel;
  private final ResponseWriter writer;
  private final Acceptor.Form form;

  private State state = State.HANDLING;
  private LeaseRequest attributes;
  private ServerStream.@Nullable Listener exchange;
  private boolean exchangeReads = true;

  /** Null unless a handler could not decode the request, which is then the client's fault. */
  private @Nullable Refusal failure;

  private HandledStream(
      ServerStream client,
      HttpRequest head,
      LeaseRequest attributes,
      Acceptor acceptor,
      Proxy proxy) {
    this.client = client;
    this.attributes = attributes;
    this.acceptor = acceptor;
    this.proxy = proxy;
    this.channel = new RequestChannel(client.channel(), this);
    this.writer = new ResponseWriter(client, head.method());
    Acceptor.Form plain =
        head.method().equals(HttpMethod.HEAD) ? Acceptor.Form.HEAD_ONLY : Acceptor.Form.USUAL;
    this.form = Grpc.isGrpc(head.headers()) ? Acceptor.Form.GRPC : plain;
  }

  public static void start(
      ServerStream client,
      HttpRequest head,
      LeaseRequest attributes,
      Consumer<ChannelPipeline> handlers,
      Acceptor acceptor,
      Proxy proxy) {
    new HandledStream(client, head, attributes, acceptor, proxy).start(head, handlers);
  }

  private void start(HttpRequest head, Consumer<ChannelPipeline> handlers) {
    client.listen(new FromClient());
    startIdleTimeout();
    Headers.keep(head.headers());
    ToProxy last = new ToProxy();
    // The initializer is removed before the channel becomes active, and closes it if it throws.
    channel
        .pipeline()
        .addLast(
            new ChannelInitializer<>() {
              @Override
              protected void initChannel(Channel own) {
                handlers.accept(own.pipeline());
                own.pipeline().addLast(last);
              }
            });
    channel.unsafe().register(client.channel().eventLoop(), channel.newPromise());
    if (channel.isActive()) {
      channel.read(head);
    }
  }

  private void startIdleTimeout() {
    client.setTimeout(acceptor.settings().idleNanos());
  }

  /** What the client does. */
  private final class FromClient implements ServerStream.Listener {
    @Override
    public void onContent(HttpContent content) {
      if (state == State.OVER || !channel.isActive()) {
        content.release();
        return;
      }
      if (state == State.HANDLING) {
        startIdleTimeout();
      }
      channel.read(content);
      onReadingChanged();
    }

    @Override
    public void onReadComplete() {
      channel.pipeline().fireChannelReadComplete();
    }

    @Override
    public void onWritable() {
      if (isProxying()) {
        requireNonNull(exchange).onWritable();
      }
    }

    @Override
    public void onTimeout() {
      if (isProxying()) {
        requireNonNull(exchange).onTimeout();
      } else {
        abort(new Refusal(ProxyError.REQUEST_TIMEOUT, "the request stalled"));
      }
    }

    @Override
    public void onRefusal(Refusal refusal) {
      if (isProxying()) {
        requireNonNull(exchange).onRefusal(refusal);
      } else {
        client.distrustInput();
        abort(refusal);
      }
    }

    @Override
    public void onEnd(Cause cause) {
      close();
      endExchange(cause);
    }
  }

  /** The end of the request's pipeline. */
  private final class ToProxy extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
      if (message instanceof HttpRequest head && state == State.HANDLING && !writer.hasBegun()) {
        startExchange(head);
      }
      if (message instanceof HttpContent content && isProxying()) {
        requireNonNull(exchange)
            .onContent(
                message instanceof FullHttpRequest whole
                    ? new DefaultLastHttpContent(whole.content(), whole.trailingHeaders())
                    : content);
      } else {
        ReferenceCountUtil.release(message);
      }
      // A handler that held the request passes it on outside any read.
      channelReadComplete(ctx);
    }

    private void startExchange(HttpRequest passed) {
      HttpRequest head = Headers.copyOf(passed);
      if (passed instanceof FullHttpRequest whole && Framing.ofWhole(whole).announcesBody()) {
        Framing.ofWhole(whole).restore(head.headers());
      }
      HopByHop.keepOnlyClose(head.headers());
      state = State.PROXYING;
      client.clearTimeout();
      proxy.start(HandledStream.this, head, attributes);
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext ctx) {
      if (isProxying()) {
        requireNonNull(exchange).onReadComplete();
      }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
      Acceptor.Attribute<?> attribute = acceptor.attributeOf(event);
      attributes = attribute == null ? attributes : attribute.addTo(attributes);
      ReferenceCountUtil.release(event);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
      if (cause instanceof DecoderException && !Sockets.isOutOfMemory(cause)) {
        LOG.debug("A handler could not decode a request", cause);
        failure = Refusal.badRequest("the body cannot be decoded");
        channel.close();
      } else {
        onFailure(cause);
      }
    }
  }

  private boolean isProxying() {
    return state == State.PROXYING || state == State.PROXY_RESPONDED;
  }

  // From the handlers. They may run inside a call by the exchange, so that is ended only later.

  @Override
  public void onWrite(Object message) {
    if (state == State.OVER || writer.isWhole()) {
      ReferenceCountUtil.release(message);
      return;
    }
    try {
      writer.write(message);
    } catch (RuntimeException misplaced) {
      onFailure(misplaced);
      return;
    }
    if (!writer.isWhole()) {
      if (!isProxying()) {
        startIdleTimeout();
      }
    } else if (state == State.PROXYING) {
      later(this::finishInPlaceOfExchange);
    } else if (state != State.PROXY_RESPONDED) {
      finishClient();
    }
  }

  private void finishInPlaceOfExchange() {
    finishClient();
    endExchange(Cause.CANCELLED);
  }

  @Override
  public void onReadingChanged() {
    if (state != State.OVER) {
      client.setReading(exchangeReads && channel.isReading());
    }
  }

  @Override
  public void onClosed() {
    if (state != State.OVER && !writer.isWhole()) {
      later(() -> abort(requireNonNullElse(failure, new Refusal(ProxyError.INTERNAL, ""))));
    }
  }

  private void onFailure(Throwable cause) {
    if (state != State.OVER) {
      LOG.warn("A request's handler failed", cause);
      channel.close();
    }
  }

  private void later(Runnable action) {
    channel
        .eventLoop()
        .execute(
            () -> {
              if (state != State.OVER) {
                action.run();
              }
            });
  }

  // The end.

  private void finishClient() {
    state = State.OVER;
    client.finish();
  }

  /** Gives up the handlers, and tells the client as well as is still possible. */
  private void abort(Refusal refusal) {
    if (state == State.OVER) {
      return;
    }
    close();
    endExchange(Cause.INTERNAL_ERROR);
    if (writer.hasBegun()) {
      client.reset();
    } else {
      acceptor.refuse(client, refusal, form);
    }
  }

  private void close() {
    state = State.OVER;
    channel.unsafe().close(channel.voidPromise());
  }

  private void endExchange(Cause cause) {
    ServerStream.Listener last = exchange;
    exchange = null;
    if (last != null) {
      last.onEnd(cause);
    }
  }

  // For the exchange.

  @Override
  public void listen(ServerStream.Listener listener) {
    exchange = listener;
  }

  @Override
  public Channel channel() {
    return client.channel();
  }

  @Override
  public Ledger ledger() {
    return client.ledger();
  }

  @Override
  public void sendInterim(HttpResponse head) {
    write(
        new DefaultFullHttpResponse(
            head.protocolVersion(),
            head.status(),
            Unpooled.EMPTY_BUFFER,
            head.headers().copy(),
            EmptyHttpHeaders.INSTANCE));
  }

  @Override
  public void sendHead(HttpResponse head, boolean hasBody) {
    Headers.keep(head.headers());
    if (!hasBody) {
      writer.expectNoBodyAfter(head);
    }
    write(head);
  }

  @Override
  public void sendContent(HttpContent content) {
    if (content instanceof LastHttpContent && state == State.PROXYING && !writer.isWhole()) {
      state = State.PROXY_RESPONDED;
    }
    write(content);
  }

  /** The client's stream gathers its flushes, so flushing each message here costs nothing. */
  private void write(HttpObject message) {
    if (channel.isActive()) {
      channel.writeAndFlush(message, channel.voidPromise());
    } else {
      ReferenceCountUtil.release(message);
    }
  }

  @Override
  public void flush() {}

  @Override
  public boolean isWritable() {
    return state == State.OVER || client.isWritable();
  }

  @Override
  public void setReading(boolean reading) {
    exchangeReads = reading;
    onReadingChanged();
  }

  @Override
  public void setTimeout(long nanos) {
    if (state != State.OVER) {
      client.setTimeout(nanos);
    }
  }

  @Override
  public void clearTimeout() {
    if (state != State.OVER) {
      client.clearTimeout();
    }
  }

  @Override
  public long nanosSinceProgress() {
    return client.nanosSinceProgress();
  }

  @Override
  public boolean isBodyWithheld() {
    return state != State.OVER && client.isBodyWithheld();
  }

  @Override
  public void distrustInput() {
    if (state != State.OVER) {
      client.distrustInput();
    }
  }

  @Override
  public void finish() {
    if (state == State.OVER) {
      return;
    }
    if (writer.isWhole()) {
      finishClient();
    } else {
      state = State.PROXY_FINISHED;
      startIdleTimeout();
    }
  }

  @Override
  public void reset() {
    if (state != State.OVER) {
      close();
      client.reset();
    }
  }

  @Override
  public boolean upgrade(ChannelHandler leg) {
    if (state == State.OVER || !client.upgrade(leg)) {
      return false;
    }
    close();
    return true;
  }
}
