package io.evenkeel.netty.dns;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.evenkeel.core.internal.Text;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.FixedRecvByteBufAllocator;
import java.net.InetSocketAddress;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.random.RandomGenerator;

/**
 * Sends each question to one given server, from a fresh port and with a random ID. It lasts for one
 * round. Confined to one event loop.
 *
 * <p>Netty's resolver would not do: it hides TTLs or skips search domains, accepts truncated
 * answers, and lets its caller choose neither TCP nor EDNS for one question.
 */
final class DnsClient {
  private final EventLoop loop;
  private final DnsSettings settings;
  private final RandomGenerator ids;
  private final Set<Query<?>> pending = new HashSet<>();
  private boolean closed;

  DnsClient(EventLoop loop, DnsSettings settings, RandomGenerator ids) {
    this.loop = loop;
    this.settings = settings;
    this.ids = ids;
  }

  /**
   * Sends a question. The future never completes exceptionally, and does not complete at all once
   * the client is closed.
   */
  <T> CompletableFuture<Reply<T>> ask(
      InetSocketAddress server, Question<T> question, Query.Mode mode) {
    CompletableFuture<Reply<T>> result = new CompletableFuture<>();
    if (closed) {
      return result;
    }
    Query<T> query = new Query<>(server, question, mode, ids.nextInt(1 << 16));
    pending.add(query);
    Future<?> timer =
        loop.schedule(
            () -> query.fail("gave no answer in " + Text.of(settings.timeout())),
            settings.timeout().toNanos(),
            NANOSECONDS);
    ChannelFuture connect = bootstrap(mode).handler(query).connect(server);
    // Netty would tell the listener on another thread if the socket could not be opened.
    Runnable connected =
        () -> {
          if (connect.isSuccess()) {
            query.send(connect.channel());
          } else {
            query.fail(Text.of(connect.cause()));
          }
        };
    if (connect.isDone()) {
      connected.run();
    } else {
      connect.addListener(done -> connected.run());
    }
    query.reply.thenAccept(
        reply -> {
          timer.cancel(false);
          pending.remove(query);
          if (connect.channel().isRegistered()) {
            connect.channel().close();
          }
          if (!closed) {
            // Complete in a later task, so that many instant failures cannot overflow the stack.
            loop.execute(() -> result.complete(reply));
          }
        });
    return result;
  }

  private Bootstrap bootstrap(Query.Mode mode) {
    Bootstrap bootstrap = new Bootstrap().group(loop).disableResolver();
    if (mode == Query.Mode.TCP) {
      return bootstrap.channel(settings.transport().socketChannelType());
    }
    return bootstrap
        .channel(settings.transport().datagramChannelType())
        .option(
            ChannelOption.RECVBUF_ALLOCATOR,
            new FixedRecvByteBufAllocator(Query.Mode.EDNS.largestResponse));
  }

  void close() {
    closed = true;
    List.copyOf(pending).forEach(query -> query.fail("was abandoned"));
  }
}
