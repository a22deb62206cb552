package io.evenkeel.netty.health;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.evenkeel.core.health.Probe;
import io.evenkeel.core.health.ProbeResult;
import io.evenkeel.core.internal.Text;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.internal.dial.SocketDialer;
import io.evenkeel.netty.internal.upstream.AttemptState;
import io.evenkeel.netty.internal.upstream.Blame;
import io.evenkeel.netty.internal.upstream.Connection;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;

/** Opens one connection per probe, and sees that it is closed however the probe ends. */
final class ProbeConnections {
  static final int SAME_PORT = 0;

  private final EventLoopGroup group;
  private final Dialer dialer;
  private final int port;

  ProbeConnections(EventLoopGroup group, Dialer dialer, int port) {
    this.group = group;
    this.dialer = dialer;
    this.port = port;
  }

  private Upstream target(Probe probe) {
    return port == SAME_PORT
            || probe.upstream().labels().containsKey(Upstream.PROBE_PORT)
            || !(probe.upstream().address() instanceof InetSocketAddress)
        ? probe.target()
        : probe.upstream().withPort(port);
  }

  /**
   * Connects, and then calls {@code conversation} on the channel's event loop to complete the
   * result.
   */
  CompletableFuture<ProbeResult> run(
      Probe probe, BiConsumer<Connection, CompletableFuture<ProbeResult>> conversation) {
    CompletableFuture<ProbeResult> result = new CompletableFuture<>();
    Upstream target = target(probe);
    EventLoop loop = group.next();
    loop.execute(
        () -> {
          io.netty.util.concurrent.Future<Channel> dial = dialer.dial(loop, target);
          Future<?> timer =
              loop.schedule(
                  () ->
                      result.complete(
                          ProbeResult.unhealthy("no answer in " + Text.of(probe.timeout()))),
                  probe.timeout().toNanos(),
                  NANOSECONDS);
          result.whenComplete(
              (found, cancelled) -> {
                timer.cancel(false);
                if (!dial.cancel(false) && dial.isSuccess()) {
                  dial.getNow().close();
                }
              });
          dial.addListener(
              done -> {
                if (dial.isSuccess()) {
                  conversation.accept(new Connection(target, dial.getNow()), result);
                } else {
                  String cause = Text.of(dial.cause());
                  boolean ours =
                      Blame.of(SocketDialer.causeOf(target, dial.cause()), AttemptState.CONNECTING)
                              .charge()
                          == Blame.Charge.NONE;
                  result.complete(
                      ours ? ProbeResult.inconclusive(cause) : ProbeResult.unhealthy(cause));
                }
              });
        });
    return result;
  }
}
