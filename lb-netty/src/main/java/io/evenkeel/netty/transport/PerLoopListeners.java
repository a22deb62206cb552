package io.evenkeel.netty.transport;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.EventExecutor;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** Binds one listener per loop, one after another, since each takes the port of the first. */
final class PerLoopListeners {
  private final Iterator<EventExecutor> loops;
  private final Function<EventLoop, ServerBootstrap> bootstraps;
  private final List<Channel> bound = new ArrayList<>();
  private final CompletableFuture<List<Channel>> result = new CompletableFuture<>();

  private PerLoopListeners(EventLoopGroup group, Function<EventLoop, ServerBootstrap> bootstraps) {
    this.loops = group.iterator();
    this.bootstraps = bootstraps;
  }

  static CompletionStage<List<Channel>> bind(
      EventLoopGroup group,
      SocketAddress address,
      Function<EventLoop, ServerBootstrap> bootstraps) {
    PerLoopListeners listeners = new PerLoopListeners(group, bootstraps);
    listeners.bindNext(address);
    return listeners.result;
  }

  private void bindNext(SocketAddress address) {
    if (!loops.hasNext()) {
      result.complete(List.copyOf(bound));
      return;
    }
    ChannelFuture binding = bootstraps.apply((EventLoop) loops.next()).bind(address);
    binding.addListener(
        done -> {
          if (binding.isSuccess()) {
            bound.add(binding.channel());
            bindNext(binding.channel().localAddress());
          } else {
            closeAll(binding.cause());
          }
        });
  }

  private void closeAll(Throwable cause) {
    if (bound.isEmpty()) {
      result.completeExceptionally(cause);
    } else {
      bound.remove(bound.size() - 1).close().addListener(closed -> closeAll(cause));
    }
  }
}
