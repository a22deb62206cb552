package io.evenkeel.netty.internal.proxy;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.internal.access.AccessListeners;
import io.evenkeel.netty.internal.access.AccessRecord;
import io.evenkeel.netty.internal.access.Recorder;
import io.evenkeel.netty.internal.channel.ClientAddresses;
import io.evenkeel.netty.internal.channel.OpenClients;
import io.evenkeel.netty.internal.channel.Sockets;
import io.evenkeel.netty.internal.channel.workaround.AcceptBatches;
import io.evenkeel.netty.internal.dial.Caller;
import io.evenkeel.netty.internal.ingress.IngressPipeline;
import io.evenkeel.netty.internal.memory.Budget;
import io.evenkeel.netty.internal.memory.ChannelAccount;
import io.evenkeel.netty.internal.memory.Headroom;
import io.evenkeel.netty.internal.memory.HeldBytes;
import io.evenkeel.netty.internal.memory.Pressure;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.stream.Cause;
import io.evenkeel.netty.internal.stream.Relay;
import io.evenkeel.netty.internal.upstream.Attempt;
import io.evenkeel.netty.internal.upstream.BackendSettings;
import io.evenkeel.netty.internal.upstream.Blame;
import io.evenkeel.netty.internal.upstream.Connection;
import io.evenkeel.netty.internal.upstream.PoolBackend;
import io.evenkeel.netty.internal.upstream.Retrier;
import io.evenkeel.netty.internal.upstream.Target;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.ssl.SniCompletionEvent;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client of a TCP proxy: routes it, gets it an upstream, and hands both channels to a {@link
 * Relay}. It keeps reading meanwhile, so that a client that gives up leaves the queue.
 */
@SuppressWarnings("NullAway.Init") // Netty calls handlerAdded before anything else
public final class TcpSession extends ChannelInboundHandlerAdapter
    implements Retrier.Owner, Relay.Listener, OpenClients.Client, ChannelAccount.Owner {
  private static final Logger LOG = LoggerFactory.getLogger(TcpSession.class);

  /** About what a session's own objects and its connection to an upstream take. */
  private static final int OVERHEAD = 2 * 1024;

  /** What must have come before the connection can be routed. */
  private enum Preamble {
    PROXY_HEADER,
    TLS_HANDSHAKE,
    SERVER_NAME
  }

  /** The transitions lead only downward. */
  private enum State {
    INACTIVE,
    AWAITING_PREAMBLE,
    CONNECTING,
    RELAYING,
    ENDED
  }

  private final Set<Preamble> awaited = EnumSet.noneOf(Preamble.class);
  private final HeldBytes early = new HeldBytes();
  private final Predicate<Channel> admits;
  private final OpenClients clients;
  private final Budget budget;
  private final long tunnelNanos;

  /** Null once the connection has its route, so that it keeps no replaced configuration alive. */
  private @Nullable TcpSettings settings;

  private ChannelHandlerContext ctx;
  private ChannelAccount account;
  private State state = State.INACTIVE;
  private Recorder recorder = Recorder.OFF;
  private @Nullable String serverName;
  private @Nullable Headroom headroom;
  private @Nullable Retrier retrier;
  private @Nullable Relay relay;

  /** For a client that the ingress admits itself. */
  public TcpSession(TcpSettings settings, boolean awaitsProxyHeader, boolean terminatesTls) {
    this(settings, awaitsProxyHeader, terminatesTls, channel -> true);
  }

  /** For the end of an application's pipeline. It resets a client that is not admitted. */
  public TcpSession(TcpSettings settings, Predicate<Channel> admits) {
    this(settings, false, false, admits);
  }

  private TcpSession(
      TcpSettings settings,
      boolean awaitsProxyHeader,
      boolean terminatesTls,
      Predicate<Channel> admits) {
    this.admits = admits;
    this.settings = settings;
    this.clients = settings.clients();
    this.budget = settings.budget();
    this.tunnelNanos = settings.tunnelNanos();
    if (awaitsProxyHeader) {
      awaited.add(Preamble.PROXY_HEADER);
    }
    if (terminatesTls) {
      awaited.add(Preamble.TLS_HANDSHAKE);
    } else if (settings.routesByName()) {
      awaited.add(Preamble.SERVER_NAME);
    }
  }

  // Before the route.

  @Override
  public void handlerAdded(ChannelHandlerContext ctx) {
    this.ctx = ctx;
    account = ChannelAccount.claim(ctx, budget, this);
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
    if (state != State.INACTIVE) {
      return;
    }
    state = State.AWAITING_PREAMBLE;
    if (!admits.test(channel())) {
      abort();
      return;
    }
    AccessListener unrouted = requireNonNull(settings).listeners().get(AccessListeners.NO_ROUTE);
    if (unrouted != null) {
      recorder = new AccessRecord(AccessListeners.TCP, unrouted);
    }
    if (!clients.add(this)) {
      abort();
      return;
    }
    Sockets.keepAlive(channel());
    AcceptBatches.installOnListenerOf(channel());
    Sockets.allowHalfClosure(channel());
    channel().config().setAutoRead(true);
    if (awaited.contains(Preamble.SERVER_NAME)) {
      ctx.pipeline().addBefore(ctx.name(), null, new ServerNameReader(account));
    }
    routeIfReady();
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
    if (event instanceof SniCompletionEvent hello && hello.isSuccess()) {
      serverName = hello.hostname();
      onPreamble(Preamble.SERVER_NAME);
    } else if (event instanceof SslHandshakeCompletionEvent handshake && handshake.isSuccess()) {
      onPreamble(Preamble.TLS_HANDSHAKE);
    } else if (event.equals(IngressPipeline.PROXY_HEADER_READ)) {
      onPreamble(Preamble.PROXY_HEADER);
    } else {
      if (event instanceof ChannelInputShutdownEvent && !awaited.isEmpty()) {
        ctx.close();
      }
      ctx.fireUserEventTriggered(event);
    }
  }

  private void onPreamble(Preamble part) {
    awaited.remove(part);
    // The decoder that fired the event has yet to pass on the bytes that it holds.
    ctx.executor().execute(this::routeIfReady);
  }

  private void routeIfReady() {
    if (state != State.AWAITING_PREAMBLE || !awaited.isEmpty() || !channel().isActive()) {
      return;
    }
    TcpSettings current = requireNonNull(settings);
    settings = null;
    state = State.CONNECTING;
    TcpSettings.Route route = current.routeFor(serverName);
    if (route == null || route.backend().settings().dialer().speaksHttp2()) {
      onFailed(ProxyError.NO_ROUTE);
      return;
    }
    String name = route.backend().pool().name();
    recorder.routed(name, current.listeners().get(name));
    String key;
    try {
      key = current.hashKey().apply(channel());
    } catch (RuntimeException failure) {
      LOG.warn("The hash key failed on route {}", name, failure);
      onFailed(ProxyError.INTERNAL);
      return;
    }
    if (admit(route.headroom())) {
      connect(route.backend(), key);
    } else {
      onFailed(ProxyError.OUT_OF_MEMORY);
    }
  }

  private boolean admit(Headroom route) {
    if (!account.ledger().isAt(Pressure.REFUSE)) {
      return true;
    }
    headroom = route.tryAcquire(account.ledger(), OVERHEAD) ? route : null;
    return headroom != null;
  }

  // Connecting.

  private void connect(PoolBackend backend, @Nullable String key) {
    BackendSettings backendSettings = backend.settings();

    Target target =
        new Target(
            backend, backendSettings, channel().eventLoop(), budget, Target.Use.RELAY, 0, null);
    LeaseRequest request = key == null ? LeaseRequest.any() : LeaseRequest.any().withHashKey(key);
    retrier = new Retrier(target, backendSettings.retry(), request, recorder, this);
    retrier.start();
  }

  @Override
  public void channelRead(ChannelHandlerContext ctx, Object message) {
    if (!(message instanceof ByteBuf data)) {
      ctx.fireChannelRead(message);
      return;
    }
    early.add(data);
    data.release();
    account.setInput(early.footprint());
    if (early.size() >= account.ledger().queueLimit()) {
      channel().config().setAutoRead(false);
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext ctx) {
    ctx.fireChannelReadComplete();
    account.afterRead();
  }

  /** Nothing is sent before the relay begins, and the retrier starts no attempt after that. */
  @Override
  public boolean canReplay() {
    return true;
  }

  @Override
  public Caller caller() {
    return Caller.ofRelay(channel());
  }

  @Override
  public boolean isIdempotent() {
    return false;
  }

  @Override
  public void onConnected(Attempt attempt) {
    if (!channel().isActive()) {
      return; // handlerRemoved is about to end the attempt
    }
    state = State.RELAYING;
    requireNonNull(retrier).commit(attempt);
    Connection upstream = attempt.beginRelay();
    relay = new Relay(channel().eventLoop(), tunnelNanos, budget, this);
    ByteBuf greeting = upstream.takeGreeting();
    ctx.pipeline().addBefore(ctx.name(), null, relay.clientLeg());
    upstream.channel().pipeline().addLast(relay.upstreamLeg());
    relay.start(early.take(), greeting);
  }

  @Override
  public void onFirstUpstreamByte() {
    requireNonNull(retrier).attempts().forEach(Attempt::onRelayResponded);
  }

  // The end.

  @Override
  public void onFailed(ProxyError error) {
    recorder.failed(error);
    abort();
  }

  @Override
  public void onOutOfMemory() {
    early.release();
    end(Cause.OUT_OF_MEMORY);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext ctx, Throwable failure) {
    Sockets.log(channel(), failure);
    ctx.close();
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext ctx) {
    early.release();
    if (state != State.RELAYING) {
      end(Cause.CANCELLED);
    }
  }

  @Override
  public void onRelayEnd(Cause cause, long bytesFromClient, long bytesFromUpstream) {
    recorder.received(bytesFromClient);
    recorder.sent(bytesFromUpstream);
    end(cause);
  }

  private void end(Cause cause) {
    if (state == State.ENDED) {
      return;
    }
    state = State.ENDED;
    recorder.failed(retrier == null ? Blame.errorOf(cause) : retrier.end(cause));
    if (headroom != null) {
      headroom.release();
    }
    // The client's address is read only now, because a PROXY header may have replaced it.
    if (recorder instanceof AccessRecord record) {
      record.from(ClientAddresses.address(channel()), serverName).end();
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
      relay.abort(Cause.CANCELLED);
    } else {
      Sockets.reset(channel());
    }
  }
}
