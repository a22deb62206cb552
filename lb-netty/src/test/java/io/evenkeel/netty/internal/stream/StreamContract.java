package io.evenkeel.netty.internal.stream;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Waits.get;
import static io.evenkeel.netty.testing.Waits.inBackground;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.evenkeel.netty.internal.memory.Budget;
import io.evenkeel.netty.internal.stream.Owner.Allowed;
import io.evenkeel.netty.memory.MemoryBudget;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import io.evenkeel.netty.transport.Transport;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What {@link Stream} promises in every role and protocol, tested over real sockets. The test is
 * the stream's owner, and scripts the peer. Every case also checks that the listener heard nothing
 * out of turn, and that all memory was given back.
 */
abstract class StreamContract<S extends Stream> {
  static final String BLOCK = Wire.noise(16 * 1024);

  /** Far more than the HTTP/2 windows and the sockets, which these tests keep small, can hold. */
  static final int MANY_BLOCKS = 256;

  private static final int SOCKET_BUFFER = 64 * 1024;
  private static final long SHORT = MILLISECONDS.toNanos(20);
  private static final long LONG = HOURS.toNanos(1);

  @RegisterExtension final Rig rig = new Rig();
  final Budget budget = (Budget) MemoryBudget.of(256 << 20);
  final Protocol protocol;

  private final List<Owner> owners = new CopyOnWriteArrayList<>();

  Channel channel;
  Wire wire;
  Peer peer;
  S stream;
  Owner owner;

  StreamContract(Protocol protocol) {
    this.protocol = protocol;
  }

  /** Begins a stream and exchanges both heads, each with a body to follow. */
  abstract void open(String... ownersHeaders);

  /** Calls {@code finish}, and tells the owner what it may still hear. Runs on the event loop. */
  abstract void finishOnLoop();

  /** Checks what the owner hears of a stream that it has finished, and that went well. */
  abstract void expectFinished();

  /** The cause for a peer that breaks off in the middle of its message. */
  abstract Cause causeOfBreak();

  final Owner newOwner() {
    Owner next = new Owner(rig.group().next());
    owners.add(next);
    return next;
  }

  final void shrinkSocketBuffers() throws IOException {
    channel.config().setOption(ChannelOption.SO_SNDBUF, SOCKET_BUFFER);
    channel.config().setOption(ChannelOption.SO_RCVBUF, SOCKET_BUFFER);
    wire.socket().setSendBufferSize(SOCKET_BUFFER);
    wire.socket().setReceiveBufferSize(SOCKET_BUFFER);
  }

  final <T> T ask(Supplier<T> question) {
    return get(CompletableFuture.supplyAsync(question, channel.eventLoop()));
  }

  final void onLoop(Runnable action) {
    get(CompletableFuture.runAsync(action, channel.eventLoop()));
  }

  /** Returns once the loop has run every timer that a short timeout could have set by now. */
  private void outlastShortTimeouts() {
    channel.eventLoop().schedule(() -> {}, 3 * SHORT, NANOSECONDS).syncUninterruptibly();
  }

  static HttpContent content(String bytes) {
    return new DefaultHttpContent(
        ByteBufAllocator.DEFAULT.buffer().writeBytes(bytes.getBytes(ISO_8859_1)));
  }

  static HttpHeaders add(HttpHeaders headers, String... lines) {
    Arrays.stream(lines).map(line -> line.split(": ", 2)).forEach(it -> headers.add(it[0], it[1]));
    return headers;
  }

  final void send(String bytes) {
    onLoop(
        () -> {
          stream.sendContent(content(bytes));
          stream.flush();
        });
  }

  final void sendEnd(String bytes, String... trailers) {
    LastHttpContent last = new DefaultLastHttpContent(content(bytes).content());
    add(last.trailingHeaders(), trailers);
    onLoop(
        () -> {
          stream.sendContent(last);
          stream.flush();
        });
  }

  /** Writes more than the peer can take without reading. */
  final void sendManyBlocks() {
    onLoop(
        () -> {
          for (int block = 0; block < MANY_BLOCKS; block++) {
            stream.sendContent(content(BLOCK));
          }
          stream.flush();
        });
  }

  final void readManyBlocks() {
    for (int block = 0; block < MANY_BLOCKS; block++) {
      assertThat(peer.readContent(BLOCK.length()).equals(BLOCK)).as("block %d", block).isTrue();
    }
  }

  final void finish() {
    onLoop(this::finishOnLoop);
  }

  final void reset() {
    onLoop(this::resetOnLoop);
  }

  private void resetOnLoop() {
    owner.allowed = Allowed.NOTHING;
    stream.reset();
  }

  final void endPeersMessage() {
    peer.sendEnd();
    get(owner.trailers);
  }

  /** Ends both messages and the stream. */
  final void complete() {
    endPeersMessage();
    sendEnd("");
    finish();
    assertThat(peer.readEnd()).isEmpty();
    expectFinished();
  }

  /** Waits until a count that has begun to grow stands still, and returns it. */
  private static int awaitStandstill(AtomicInteger count) {
    AtomicInteger seen = new AtomicInteger();
    await()
        .pollInterval(ofMillis(10))
        .during(ofMillis(100))
        .atMost(Waits.PATIENCE)
        .until(() -> seen.getAndSet(count.get()) == count.get() && count.get() > 0);
    return count.get();
  }

  /** Writes blocks whenever the stream takes them, as a proxy does, and counts them. */
  private AtomicInteger pump(int blocks) {
    AtomicInteger sent = new AtomicInteger();
    owner.whenWritable =
        () -> {
          while (sent.get() < blocks && stream.isWritable()) {
            sent.incrementAndGet();
            stream.sendContent(content(BLOCK));
            stream.flush();
          }
        };
    onLoop(owner.whenWritable);
    return sent;
  }

  @AfterEach
  void nothingIsHeardOutOfTurnAndNoMemoryIsKept() {
    if (!wire.socket().isClosed()) {
      wire.reset();
    }
    // A paused connection may not notice that its peer has gone.
    channel.close().syncUninterruptibly();
    eventually(
        () -> {
          assertThat(ask(() -> channel.pipeline().first())).isNull();
          assertThat(owners)
              .as("every stream has ended")
              .allMatch(it -> it.allowed == Allowed.NOTHING);
          assertThat(budget.used()).as("memory in use").isZero();
        });
    assertThat(ask(() -> owners.stream().flatMap(it -> it.breaches.stream()).toList())).isEmpty();
  }

  // Bodies.

  @Test
  void eachPieceOfContentPassesAsItComesBothWays() {
    open();
    assertThat(ask(stream::channel)).isSameAs(channel);
    for (String piece : List.of("one", "two")) {
      peer.sendContent(piece);
      eventually(() -> assertThat(owner.content).endsWith(piece));
      eventually(() -> assertThat(owner.contentAtReadComplete).isEqualTo(owner.content.length()));
      send(piece);
      assertThat(peer.readContent(3)).isEqualTo(piece);
    }
    complete();
    assertThat(owner.content).hasToString("onetwo");
    assertThat(get(owner.trailers)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "last"})
  void trailersPassBothWays(String lastBytes) {
    open();
    peer.sendContent("in");
    peer.sendEnd("x-in: 1", "x-in: 2");
    assertThat(get(owner.trailers)).containsExactly("x-in: 1", "x-in: 2");
    assertThat(owner.content).hasToString("in");
    sendEnd(lastBytes, "x-out: 3", "x-out: 4");
    finish();
    assertThat(peer.readContent(lastBytes.length())).isEqualTo(lastBytes);
    assertThat(peer.readEnd()).containsExactly("x-out: 3", "x-out: 4");
    expectFinished();
  }

  @Test
  void anEmptyPieceDoesNotEndTheBody() {
    open();
    send("");
    send("more");
    assertThat(peer.readContent(4)).isEqualTo("more");
    complete();
  }

  // Backpressure.

  @Test
  void aPauseHoldsThePeerBackAndResumingLosesNothing() {
    open();
    onLoop(() -> stream.setReading(false));
    AtomicInteger sent = new AtomicInteger();
    CompletableFuture<?> sender =
        inBackground(
            () -> {
              for (; sent.get() < MANY_BLOCKS; sent.incrementAndGet()) {
                peer.sendContent(BLOCK);
              }
              peer.sendEnd("x-in: 1");
              return null;
            });
    assertThat(awaitStandstill(sent)).isLessThan(MANY_BLOCKS);
    assertThat(owner.content.length()).as("what was on its way").isLessThan(256 * 1024);
    onLoop(() -> stream.setReading(true));
    assertThat(get(owner.trailers)).containsExactly("x-in: 1");
    assertThat(owner.content.toString().equals(BLOCK.repeat(MANY_BLOCKS))).isTrue();
    get(sender);
  }

  @Test
  void aPeerThatDoesNotReadMakesItUnwritableUntilItDoes() {
    open();
    assertThat(ask(stream::isWritable)).isTrue();
    assertThat(awaitStandstill(pump(MANY_BLOCKS))).isLessThan(MANY_BLOCKS);
    eventually(() -> assertThat(ask(stream::isWritable)).isFalse());
    // Only onWritable makes the pump go on.
    readManyBlocks();
    eventually(() -> assertThat(ask(stream::isWritable)).isTrue());
    complete();
  }

  @Test
  void unsentOutputIsChargedUntilThePeerHasTakenIt() {
    open();
    sendManyBlocks();
    eventually(() -> assertThat(budget.used()).isGreaterThan(BLOCK.length() * MANY_BLOCKS / 2));
    readManyBlocks();
    complete();
    // An open HTTP/1 connection is still charged for its decoder's small line buffer.
    eventually(() -> assertThat(budget.used()).isLessThan(256));
    assertThat(channel.isActive()).isTrue();
  }

  // Timeouts.

  @Test
  void aTimeoutComesOnceAndNotEarlyAndLeavesTheStreamOpen() {
    open();
    long start = System.nanoTime();
    onLoop(() -> stream.setTimeout(5 * SHORT));
    eventually(() -> assertThat(owner.timeouts).hasValue(1));
    assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(5 * SHORT);
    channel.eventLoop().schedule(() -> {}, 6 * SHORT, NANOSECONDS).syncUninterruptibly();
    assertThat(owner.timeouts).hasValue(1);
    complete();
  }

  @Test
  void theLatestTimeoutCountsAndAClearedOneDoesNot() {
    open();
    onLoop(
        () -> {
          stream.setTimeout(SHORT);
          stream.setTimeout(LONG);
        });
    outlastShortTimeouts();
    onLoop(
        () -> {
          stream.setTimeout(SHORT);
          stream.clearTimeout();
        });
    outlastShortTimeouts();
    assertThat(owner.timeouts).hasValue(0);
    onLoop(
        () -> {
          stream.setTimeout(LONG);
          stream.setTimeout(SHORT);
        });
    eventually(() -> assertThat(owner.timeouts).hasValue(1));
  }

  @Test
  void aTimeoutWaitsWhileThePeerTakesOutputAndComesOnceItStops() {
    assumeTrue(
        protocol.multiplexes() || Transport.best().equals(Transport.epoll()),
        "needs the kernel's account of the socket");
    long timeout = MILLISECONDS.toNanos(200);
    open();
    pump(Integer.MAX_VALUE);
    long start = System.nanoTime();
    onLoop(() -> stream.setTimeout(timeout));
    for (long last = start; last - start < 2 * timeout; ) {
      peer.readContent(16 * BLOCK.length());
      int timeouts = owner.timeouts.get();
      long now = System.nanoTime();
      assumeTrue(now - last < timeout / 2, "the machine is too busy for the peer to read steadily");
      assertThat(timeouts).isZero();
      last = now;
    }
    eventually(() -> assertThat(owner.timeouts).hasValue(1));
  }

  @Test
  void noTimeoutOutlivesAFinishOrAReset() {
    open();
    endPeersMessage();
    sendEnd("");
    onLoop(
        () -> {
          stream.setTimeout(SHORT);
          finishOnLoop();
        });
    peer.readEnd();
    open();
    outlastShortTimeouts();
    onLoop(
        () -> {
          stream.setTimeout(SHORT);
          resetOnLoop();
        });
    outlastShortTimeouts();
    assertThat(owners).allMatch(it -> it.timeouts.get() == 0);
  }

  // The ways to end.

  @Test
  void whatIsUnsentAtTheFinishStillGoes() {
    open();
    endPeersMessage();
    sendManyBlocks();
    sendEnd("", "x-out: 1");
    finish();
    readManyBlocks();
    assertThat(peer.readEnd()).containsExactly("x-out: 1");
    expectFinished();
  }

  @Test
  void theConnectionServesTheNextStreamThoughTheLastWasPaused() {
    open();
    Owner first = owner;
    endPeersMessage();
    onLoop(() -> stream.setReading(false));
    sendEnd("");
    finish();
    peer.readEnd();
    open();
    peer.sendContent("second");
    complete();
    assertThat(owner.content).hasToString("second");
    assertThat(first.content).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aResetNeverLooksWhole(boolean peerHasEnded) {
    open();
    if (peerHasEnded) {
      endPeersMessage();
    }
    send("part");
    assertThat(peer.readContent(4)).isEqualTo("part");
    reset();
    assertThatThrownBy(peer::readEnd).isInstanceOf(Wire.Cut.class);
  }

  @Test
  void aResetWithOutputUnsentNeverLooksWhole() {
    open();
    sendManyBlocks();
    reset();
    assertThatThrownBy(
            () -> {
              readManyBlocks();
              peer.readEnd();
            })
        .isInstanceOf(Wire.Cut.class);
  }

  @Test
  void aResetSparesAConnectionThatStreamsShare() {
    assumeTrue(protocol.multiplexes());
    open();
    reset();
    assertThatThrownBy(peer::readEnd).isInstanceOf(Wire.Cut.class);
    open();
    complete();
  }

  @Test
  void aPeersResetEndsItWithoutALastContent() {
    open();
    peer.sendContent("part");
    eventually(() -> assertThat(owner.content).hasToString("part"));
    peer.reset();
    assertThat(get(owner.end)).isEqualTo(causeOfBreak());
    assertThat(owner.trailers).isNotDone();
  }

  @Test
  void aClosedConnectionEndsItWithoutALastContent() {
    open();
    peer.sendContent("part");
    wire.halfClose();
    assertThat(get(owner.end)).isEqualTo(causeOfBreak());
    assertThat(owner.trailers).isNotDone();
  }

  @Test
  void aPeersResetGivesBackTheMemoryOfUnsentOutput() {
    open();
    sendManyBlocks();
    peer.reset();
    assertThat(get(owner.end)).isEqualTo(causeOfBreak());
    eventually(() -> assertThat(budget.used()).isLessThan(BLOCK.length()));
  }

  @Test
  void aBudgetThatRunsOutEndsAStreamThatHoldsMuch() {
    open();
    sendManyBlocks();
    budget.resize(1 << 20);
    assertThat(get(owner.end)).isEqualTo(Cause.OUT_OF_MEMORY);
    eventually(() -> assertThat(budget.used()).isLessThan(BLOCK.length()));
    assertThatThrownBy(this::readManyBlocks).isInstanceOf(Wire.Cut.class);
  }

  @Test
  void connectionCloseEndsTheConnectionAfterBothMessages() {
    open("connection: close");
    send("whole");
    assertThat(peer.readContent(5)).isEqualTo("whole");
    complete();
    peer.awaitClose();
  }

  /** Upgrades to a leg that echoes. Runs on the event loop. */
  final boolean upgradeToEcho() {
    owner.allowed = Allowed.NOTHING;
    boolean upgraded =
        stream.upgrade(
            new ChannelInboundHandlerAdapter() {
              @Override
              public void channelRead(ChannelHandlerContext ctx, Object bytes) {
                ctx.writeAndFlush(bytes);
              }
            });
    channel.config().setAutoRead(true);
    return upgraded;
  }
}
