package io.evenkeel.netty.tcp;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.internal.access.AccessListeners;
import io.evenkeel.netty.internal.access.AccessRecord;
import io.evenkeel.netty.internal.access.Recorder;
import io.evenkeel.netty.internal.channel.ClientAddresses;
import io.evenkeel.netty.internal.channel.OpenClients;
import io.evenkeel.netty.internal.channel.Sockets;
import io.evenkeel.netty.internal.ingress.IngressPipeline;
import io.evenkeel.netty.internal.memory.HeldBytes;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.upstream.Connection;
import io.evenkeel.netty.internal.upstream.Placement;
import io.evenkeel.netty.internal.upstream.PoolBackend;
import io.evenkeel.netty.tcp.internal.Relay;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.ssl.SniCompletionEvent;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client of a TCP proxy, until a {@link Relay} takes over. It keeps reading meanwhile, so that
 * a client that gives up leaves the queue. Confined to the client's event loop.
 */
@SuppressWarnings("NullAway.Init") // Netty calls handlerAdded before anything else
final class TcpSession extends ChannelInboundHandlerAdapter
    implements Placement.Owner, OpenClients.Client {
  private static final Logger LOG = LoggerFactory.getLogger(TcpSession.class);

  private final TcpSettings settings;
  private final OpenClients clients;
  private final HeldBytes early = new HeldBytes();

  private ChannelHandlerContext ctx;
  private boolean awaitsProxyHeader;
  private boolean awaitsHandshake;
  private boolean awaitsServerName;
  private @Nullable String serverName;
  private boolean begun;
  private Recorder recorder = Recorder.OFF;
  private @Nullable Placement placement;
  private @Nullable Relay relay;

  TcpSession(TcpSettings settings, boolean awaitsProxyHeader, boolean awaitsHandshake) {
    this.settings = settings;
    this.clients = settings.clients();
    this.awaitsProxyHeader = awaitsProxyHeader;
    this.awaitsHandshake = awaitsHandshake;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext ctx) {
    this.ctx = ctx;
    if (ctx.channel().isActive()) {
      begin();
    }
  }

  @Override
  public void channelActive(ChannelHandlerContext ctx) {
    begin();
    ctx.fireChannelActive();
  }

  private void begin() {
    if (begun) {
      return;
    }
    begun = true;
    AccessListener unrouted = settings.listeners().get(AccessListeners.NO_ROUTE);
    if (unrouted != null) {
      recorder = new AccessRecord(AccessListeners.TCP, unrouted);
    }
    if (!clients.add(this)) {
      abort();
      return;
    }
    Sockets.keepAlive(channel());
    Sockets.allowHalfClosure(channel());
    channel().config().setAutoRead(true);
    if (!awaitsHandshake && !settings.byServerName().isEmpty()) {
      awaitsServerName = true;
      ctx.pipeline().addBefore(ctx.name(), null, new ServerNameReader());
    }
    placeIfReady();
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
    if (event instanceof SniCompletionEvent hello && hello.isSuccess()) {
      serverName = hello.hostname();
      awaitsServerName = false;
    } else if (event instanceof SslHandshakeCompletionEvent handshake && handshake.isSuccess()) {
      awaitsHandshake = false;
    } else if (event.equals(IngressPipeline.PROXY_HEADER_READ)) {
      awaitsProxyHeader = false;
    } else {
      if (event instanceof ChannelInputShutdownEvent
          && (awaitsProxyHeader || awaitsHandshake || awaitsServerName)) {
        ctx.close();
      }
      ctx.fireUserEventTriggered(event);
      return;
    }
    // Not from within a decoder that has yet to pass on what it holds.
    ctx.executor().execute(this::placeIfReady);
  }

  private void placeIfReady() {
    if (awaitsProxyHeader
        || awaitsHandshake
        || awaitsServerName
        || placement != null
        || !channel().isActive()) {
      return;
    }
    PoolBackend backend = settings.backendFor(serverName);
    if (backend == null || backend.settings().dialer().speaksHttp2()) {
      failed(ProxyError.NO_ROUTE);
      return;
    }
    String route = backend.pool().name();
    recorder.routed(route, settings.listeners().get(route));
    String key;
    try {
      key = settings.hashKey().apply(channel());
    } catch (RuntimeException failure) {
      LOG.warn("The hash key failed on route {}", route, failure);
      failed(ProxyError.INTERNAL);
      return;
    }
    LeaseRequest request = key == null ? LeaseRequest.any() : LeaseRequest.any().withHashKey(key);
    placement = new Placement(backend, channel(), request, true, recorder, this);
    placement.start(placement.settings().retry());
  }

  @Override
  public void channelRead(ChannelHandlerContext ctx, Object message) {
    if (!(message instanceof ByteBuf data)) {
      ctx.fireChannelRead(message);
      return;
    }
    early.add(data);
    data.release();
    if (early.isFull()) {
      channel().config().setAutoRead(false);
    }
  }

  @Override
  public void connected(Connection connection) {
    if (!channel().isActive()) {
      connection.close();
      return;
    }
    requireNonNull(placement).beginRelay();
    recorder.connected();
    ByteBuf greeting = connection.takeGreeting();
    relay = new Relay(channel().eventLoop(), settings.tunnelNanos(), recorder, this::ended);
    ctx.pipeline().addBefore(ctx.name(), null, relay.clientLeg());
    connection.channel().pipeline().addLast(relay.upstreamLeg());
    relay.start(early.take(), greeting);
  }

  @Override
  public void failed(ProxyError error) {
    recorder.failed(error);
    abort();
  }

  @Override
  public void evicted() {
    failed(ProxyError.EVICTED);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext ctx, Throwable failure) {
    Sockets.log(channel(), failure);
    ctx.close();
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext ctx) {
    early.release();
    if (relay == null) {
      recorder.failed(Recorder.CANCELLED);
      ended(Outcome.CANCELLED);
    }
  }

  private void ended(Outcome outcome) {
    if (placement != null) {
      placement.finish(outcome);
    }
    if (recorder instanceof AccessRecord record) {
      record
          .from(ClientAddresses.address(channel()), serverName)
          .end(); // a PROXY header is in by now
    }
    clients.remove(this);
  }

  @Override
  public Channel channel() {
    return ctx.channel();
  }

  @Override
  public void drain() {
    // A byte stream has no point at which it is known to be between requests.
  }

  @Override
  public void abort() {
    if (relay != null) {
      relay.abort();
    } else {
      Sockets.reset(channel());
    }
  }
}
