package io.evenkeel.netty.internal.handlers;

import io.netty.channel.AbstractChannel;
import io.netty.channel.Channel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelMetadata;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultChannelConfig;
import io.netty.channel.DefaultChannelId;
import io.netty.channel.EventLoop;
import io.netty.util.ReferenceCountUtil;
import java.net.SocketAddress;

/** The channel of one request. It has no socket: what is written to it goes to its transport. */
final class RequestChannel extends AbstractChannel {
  /** What stands in for the socket. */
  interface Transport {
    /** Takes over a message that the handlers have flushed. */
    void onWrite(Object message);

    void onReadingChanged();

    void onClosed();
  }

  private static final ChannelMetadata METADATA = new ChannelMetadata(false);

  private final Transport transport;
  private final ChannelConfig config;
  private boolean open = true;
  private boolean readPending;

  RequestChannel(Channel connection, Transport transport) {
    super(connection, DefaultChannelId.newInstance());
    this.transport = transport;
    this.config =
        new DefaultChannelConfig(this) {
          @Override
          protected void autoReadCleared() {
            readPending = false;
            transport.onReadingChanged();
          }
        }.setAllocator(connection.alloc());
  }

  /** Whether the handlers want more of the request. */
  boolean isReading() {
    return readPending || config.isAutoRead();
  }

  void read(Object message) {
    readPending = false;
    pipeline().fireChannelRead(message);
  }

  @Override
  protected void doBeginRead() {
    readPending = true;
    transport.onReadingChanged();
  }

  @Override
  protected void doWrite(ChannelOutboundBuffer written) {
    for (Object message; (message = written.current()) != null; written.remove()) {
      transport.onWrite(ReferenceCountUtil.retain(message));
    }
  }

  @Override
  protected void doClose() {
    open = false;
    transport.onClosed();
  }

  @Override
  protected void doDisconnect() {
    doClose();
  }

  @Override
  protected void doBind(SocketAddress address) {
    throw new UnsupportedOperationException("a request's channel cannot be bound");
  }

  @Override
  protected AbstractUnsafe newUnsafe() {
    return new AbstractUnsafe() {
      @Override
      public void connect(SocketAddress remote, SocketAddress local, ChannelPromise promise) {
        promise.setFailure(new UnsupportedOperationException("a request's channel cannot connect"));
      }
    };
  }

  @Override
  protected boolean isCompatible(EventLoop loop) {
    return true;
  }

  @Override
  protected SocketAddress localAddress0() {
    return parent().localAddress();
  }

  @Override
  protected SocketAddress remoteAddress0() {
    return parent().remoteAddress();
  }

  @Override
  public ChannelConfig config() {
    return config;
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  @Override
  public boolean isActive() {
    return open && isRegistered();
  }

  @Override
  public ChannelMetadata metadata() {
    return METADATA;
  }
}
