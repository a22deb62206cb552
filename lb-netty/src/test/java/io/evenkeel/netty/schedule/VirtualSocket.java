package io.evenkeel.netty.schedule;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.channel.AbstractChannel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelMetadata;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelPromise;
import io.netty.channel.EventLoop;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.DefaultSocketChannelConfig;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.SocketChannelConfig;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.nio.channels.ClosedChannelException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The proxy's end of a cable. It fires the events that Netty's NIO or epoll channel would. */
final class VirtualSocket extends AbstractChannel implements SocketChannel, Actor {
  private static final ChannelMetadata METADATA = new ChannelMetadata(false);
  private static final InetSocketAddress HERE =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 80);

  final Cable cable;
  final String name;

  /** How many bytes the kernel has taken from the proxy. */
  long bytesTaken;

  long bytesRead;

  private final Run run;
  private final Config config = new Config();

  /** For each read, from the total read after it to the total written before it. */
  private final NavigableMap<Long, Long> writtenByRead = new TreeMap<>();

  private long bytesWritten;
  private ChannelPromise connecting;
  private int deliversAt;
  private boolean unanswered;
  private boolean connected;
  private boolean readPending;
  private boolean awaitsRoom;
  private boolean inputShut;
  private boolean outputShut;

  VirtualSocket(Run run, String name, boolean connected) {
    super(null);
    this.run = run;
    this.name = name;
    this.connected = connected;
    this.cable = new Cable(run.dice);
    config.setAllocator(run.buffers);
    if (run.dice.grain < 1000 && run.dice.oneIn(2)) {
      config.setWriteBufferWaterMark(new WriteBufferWaterMark(100, 200 + run.dice.grain));
    }
  }

  @Override
  public void offer(List<Runnable> steps) {
    if (connecting != null && !unanswered) {
      steps.add(this::finishConnect);
    }
    if (run.step < deliversAt) {
      run.wakeBy(deliversAt);
    } else if (isActive()
        && !inputShut
        && (readPending ? cable.proxy.isReadable() : mustReadAll())) {
      steps.add(this::readReady);
    }
    if (isActive() && awaitsRoom && cable.proxy.isWritable()) {
      steps.add(
          () -> {
            awaitsRoom = false;
            unsafe().flush();
          });
    }
  }

  /** Holds back what the peer sends for a while, as a long cable would. */
  void lag() {
    deliversAt = run.step + run.dice.between(0, 300);
  }

  /**
   * How many bytes the proxy had written, flushed or not, before it had read this many. Unlimited
   * until it has read them.
   */
  long writtenBeforeReading(long bytes) {
    Map.Entry<Long, Long> read = writtenByRead.ceilingEntry(bytes);
    return read == null ? Long.MAX_VALUE : read.getValue();
  }

  /** Epoll hears of a hang-up even while reading is paused, and then delivers all that is left. */
  private boolean mustReadAll() {
    return run.plan.likeEpoll && cable.proxy.isHungUp();
  }

  private void finishConnect() {
    ChannelPromise promise = connecting;
    if (run.plan.originsFail && run.dice.oneIn(8)) {
      unanswered = run.plan.peersStall && run.dice.oneIn(2);
      run.note(name, unanswered ? "gets no answer" : "is refused");
      if (!unanswered) {
        connecting = null;
        promise.tryFailure(new ConnectException("Connection refused"));
        close();
      }
      return;
    }
    connecting = null;
    connected = true;
    run.note(name, "connects");
    promise.trySuccess();
    pipeline().fireChannelActive();
    run.accept(this);
  }

  private void readReady() {
    String text;
    try {
      do {
        text = cable.proxy.read();
        if (text == null || text.isEmpty()) {
          break;
        }
        run.note(name, "reads", text);
        bytesRead += text.length();
        writtenByRead.put(bytesRead, bytesWritten);
        readPending = false;
        pipeline()
            .fireChannelRead(alloc().buffer(text.length()).writeBytes(text.getBytes(ISO_8859_1)));
      } while (isActive() && (mustReadAll() || (config.isAutoRead() && run.dice.oneIn(2))));
      pipeline().fireChannelReadComplete();
    } catch (IOException reset) {
      run.note(name, "reads a reset");
      pipeline().fireChannelReadComplete().fireExceptionCaught(reset);
      text = null;
    }
    if (text == null && isActive()) {
      run.note(name, "reads the end");
      inputShut = true;
      if (config.isAllowHalfClosure()) {
        pipeline().fireUserEventTriggered(ChannelInputShutdownEvent.INSTANCE);
      } else {
        unsafe().close(unsafe().voidPromise());
      }
    }
  }

  @Override
  protected void doWrite(ChannelOutboundBuffer out) throws IOException {
    for (ByteBuf next; !awaitsRoom && (next = (ByteBuf) out.current()) != null; ) {
      if (!next.isReadable()) {
        out.remove();
        continue;
      }
      String text = next.toString(ISO_8859_1);
      int taken = cable.proxy.write(text);
      run.note(name, "writes", text.substring(0, taken));
      awaitsRoom = taken < text.length();
      bytesTaken += taken;
      out.removeBytes(taken);
    }
  }

  @Override
  protected Object filterOutboundMessage(Object message) {
    bytesWritten += ((ByteBuf) message).readableBytes();
    return message;
  }

  @Override
  protected void doBeginRead() {
    readPending = true;
  }

  @Override
  protected void doShutdownOutput() {
    run.note(name, "ends its output");
    outputShut = true;
    awaitsRoom = false;
    cable.proxy.halfClose();
  }

  @Override
  protected void doClose() {
    run.note(name, config.resets ? "resets" : "closes");
    if (config.resets) {
      cable.proxy.reset();
    } else {
      cable.proxy.close();
    }
    ChannelPromise promise = connecting;
    connecting = null;
    if (promise != null) {
      promise.tryFailure(new ClosedChannelException());
    }
  }

  @Override
  protected AbstractUnsafe newUnsafe() {
    return new AbstractUnsafe() {
      @Override
      public void connect(SocketAddress remote, SocketAddress local, ChannelPromise promise) {
        connecting = promise;
      }
    };
  }

  @Override
  public ChannelFuture shutdownOutput(ChannelPromise promise) {
    ((AbstractUnsafe) unsafe()).shutdownOutput(promise);
    return promise;
  }

  @Override
  public ChannelFuture shutdownOutput() {
    return shutdownOutput(newPromise());
  }

  @Override
  public boolean isOpen() {
    return !cable.proxy.isClosed();
  }

  @Override
  public boolean isActive() {
    return connected && isOpen();
  }

  @Override
  public boolean isInputShutdown() {
    return inputShut || !isActive();
  }

  @Override
  public boolean isOutputShutdown() {
    return outputShut || !isActive();
  }

  @Override
  public boolean isShutdown() {
    return isInputShutdown() && isOutputShutdown();
  }

  @Override
  public SocketChannelConfig config() {
    return config;
  }

  @Override
  public ChannelMetadata metadata() {
    return METADATA;
  }

  @Override
  public ServerSocketChannel parent() {
    return null;
  }

  @Override
  public InetSocketAddress localAddress() {
    return HERE;
  }

  @Override
  public InetSocketAddress remoteAddress() {
    return HERE;
  }

  @Override
  protected SocketAddress localAddress0() {
    return HERE;
  }

  @Override
  protected SocketAddress remoteAddress0() {
    return HERE;
  }

  @Override
  protected boolean isCompatible(EventLoop loop) {
    return true;
  }

  @Override
  protected void doBind(SocketAddress address) {
    throw new UnsupportedOperationException();
  }

  @Override
  protected void doDisconnect() {
    throw new UnsupportedOperationException();
  }

  @Override
  public ChannelFuture shutdownInput() {
    throw new UnsupportedOperationException();
  }

  @Override
  public ChannelFuture shutdownInput(ChannelPromise promise) {
    throw new UnsupportedOperationException();
  }

  @Override
  public ChannelFuture shutdown() {
    throw new UnsupportedOperationException();
  }

  @Override
  public ChannelFuture shutdown(ChannelPromise promise) {
    throw new UnsupportedOperationException();
  }

  private final class Config extends DefaultSocketChannelConfig {
    boolean resets;

    Config() {
      super(
          VirtualSocket.this,
          new Socket() {
            @Override
            public void setTcpNoDelay(boolean on) {}
          });
    }

    @Override
    public SocketChannelConfig setKeepAlive(boolean on) {
      return this;
    }

    @Override
    public SocketChannelConfig setSoLinger(int seconds) {
      resets = seconds == 0;
      return this;
    }

    @Override
    protected void autoReadCleared() {
      readPending = false;
    }
  }
}
