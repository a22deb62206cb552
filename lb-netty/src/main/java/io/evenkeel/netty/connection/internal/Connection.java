package io.evenkeel.netty.connection.internal;

import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.Upstream;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import org.jspecify.annotations.Nullable;

/** An open connection to a member. Whoever holds it must keep or close it, on its event loop. */
public final class Connection {
  private final Stock stock;
  private final Member member;
  private final Channel channel;
  private boolean waited;
  private @Nullable Object codec;
  long idleSince;

  Connection(Stock stock, Member member, Channel channel, boolean waited) {
    this.stock = stock;
    this.member = member;
    this.channel = channel;
    this.waited = waited;
  }

  public Channel channel() {
    return channel;
  }

  public Upstream upstream() {
    return member.upstream();
  }

  /** Whether it has lain unused, so that the upstream may have closed it in good faith. */
  public boolean mayBeStale() {
    return waited;
  }

  /** What the upstream said before anyone listened. The caller releases it. */
  public ByteBuf takeGreeting() {
    return Greeting.take(channel);
  }

  /** What a protocol left here for its next use of the connection. */
  public @Nullable Object codec() {
    return codec;
  }

  public void setCodec(Object codec) {
    this.codec = codec;
  }

  /** Offers it for another request. Its handlers must close it if anything arrives meanwhile. */
  public void keep() {
    waited = true;
    stock.keep(this, member);
  }

  public void close() {
    channel.close();
  }
}
