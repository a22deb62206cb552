package io.evenkeel.netty.internal.channel;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import java.util.function.Supplier;

/** Sets up each new channel with whatever handler is current. Thread-safe. */
public final class ReplaceableInitializer extends ChannelInitializer<Channel> {
  private final Supplier<ChannelHandler> current;

  public ReplaceableInitializer(Supplier<ChannelHandler> current) {
    this.current = current;
  }

  @Override
  protected void initChannel(Channel channel) {
    channel.pipeline().addLast(current.get());
  }
}
