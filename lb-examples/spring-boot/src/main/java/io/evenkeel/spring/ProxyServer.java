package io.evenkeel.spring;

import static java.util.Objects.requireNonNull;

import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.transport.Transport;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.EventLoopGroup;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;

/**
 * The proxy's listener. In the default phase it starts last and stops first, so Actuator still
 * answers, and says that the service is not ready, while the proxy drains.
 */
final class ProxyServer implements SmartLifecycle {
  private static final Logger LOG = LoggerFactory.getLogger(ProxyServer.class);

  private final HttpProxy proxy;
  private final EvenkeelProperties.Proxy settings;
  private final EventLoopGroup loops;
  private volatile @Nullable Channel listener;

  ProxyServer(HttpProxy proxy, EvenkeelProperties.Proxy settings, EventLoopGroup loops) {
    // The proxy would refuse these too, but only once it is told to shut down.
    if (settings.shutdownDelay().isNegative() || settings.shutdownGrace().isNegative()) {
      throw new IllegalArgumentException(
          "evenkeel.proxy: shutdown-delay and shutdown-grace must not be negative");
    }
    this.proxy = proxy;
    this.settings = settings;
    this.loops = loops;
  }

  @Override
  public void start() {
    Transport transport = Transport.of(loops);
    ChannelFuture bind =
        new ServerBootstrap()
            .group(loops)
            .channel(transport.serverChannelType())
            .childHandler(proxy.initializer())
            .bind(settings.address(), settings.port())
            .awaitUninterruptibly();
    if (!bind.isSuccess()) {
      throw new IllegalStateException(
          "the proxy cannot listen on " + settings.address() + ":" + settings.port(), bind.cause());
    }
    listener = bind.channel();
    LOG.info("Proxy started on port {} ({})", port(), transport);
  }

  int port() {
    return ((InetSocketAddress) requireNonNull(listener).localAddress()).getPort();
  }

  @Override
  public void stop(Runnable done) {
    Channel open = requireNonNull(listener);
    proxy
        .shutdown(settings.shutdownDelay(), settings.shutdownGrace())
        .whenComplete((drained, failure) -> open.close().addListener(closed -> done.run()));
  }

  @Override
  public void stop() {
    CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    stop(() -> stopped.complete(true));
    stopped.join();
  }

  @Override
  public boolean isRunning() {
    Channel channel = listener;
    return channel != null && channel.isOpen();
  }

  /** A proxy that has shut down cannot serve again. */
  @Override
  public boolean isPauseable() {
    return false;
  }
}
