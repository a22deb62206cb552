package io.evenkeel.netty.internal.channel;

import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Sets up each new channel with whatever steps are current. Thread-safe. */
public final class ReplaceableInitializer extends ChannelInitializer<Channel> {
  private final Supplier<Consumer<Channel>> current;

  public ReplaceableInitializer(Supplier<Consumer<Channel>> current) {
    this.current = current;
  }

  @Override
  protected void initChannel(Channel channel) {
    current.get().accept(channel);
  }
}
