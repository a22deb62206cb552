package io.evenkeel.netty.schedule;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.Http2ConnectionAdapter;
import io.netty.handler.codec.http2.Http2ConnectionHandler;
import io.netty.handler.codec.http2.Http2ConnectionHandlerBuilder;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameAdapter;
import io.netty.handler.codec.http2.Http2FrameLogger;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.handler.codec.http2.Http2Stream;
import io.netty.handler.logging.LogLevel;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An HTTP/2 client or origin. Netty's codec frames for it, and holds the proxy to the protocol. */
final class Http2Peer extends Peer {
  private final EmbeddedChannel channel = new EmbeddedChannel();
  private final Http2ConnectionHandler codec;
  private final ChannelHandlerContext ctx;
  private long bytesReceived;
  private long bytesSent;

  /** Where this origin's first GOAWAY ends in its output. */
  private long endOfGoAway = Long.MAX_VALUE;

  /** The proxy wrote the bytes that are being decoded before it had read a GOAWAY. */
  private boolean decodingEarlyBytes;

  private boolean gotLateFrame;
  private final Map<Integer, Stream> streams = new LinkedHashMap<>();

  /** Run outside the codec, which would turn a failed check into a connection error. */
  private final ArrayDeque<Runnable> events = new ArrayDeque<>();

  Http2Peer(Run run, VirtualSocket proxy, boolean isClient) {
    super(run, proxy, isClient);
    Dice dice = run.dice;
    Http2Settings settings =
        new Http2Settings().initialWindowSize(dice.oneIn(2) ? 65_535 : 4 * dice.grain);
    if (!isClient) {
      settings.maxConcurrentStreams(dice.pick(List.of(1, 2, 100)));
    }
    codec =
        new Http2ConnectionHandlerBuilder()
            .server(!isClient)
            .initialSettings(settings)
            .frameLogger(new LateFrames())
            .frameListener(new Frames())
            .build();
    codec.connection().addListener(new Closings());
    channel.config().setAllocator(new Buffers());
    ctx = channel.pipeline().addLast(codec).context(codec);
    for (int left = isClient ? dice.between(1, 5) : 0; left > 0; left--) {
      parties.add(run.newCall(this, false, false));
    }
    settle();
  }

  @Override
  void receive(String text) {
    long earlyBytesLeft = Math.max(0, proxy.writtenBeforeReading(endOfGoAway) - bytesReceived);
    int early = (int) Math.min(text.length(), earlyBytesLeft);
    bytesReceived += text.length();
    decode(text.substring(0, early), true);
    decode(text.substring(early), false);
    channel.pipeline().fireChannelReadComplete();
    settle();
    if (gotLateFrame) {
      close();
    } else {
      // Netty sends no second GOAWAY with the same last stream, so an error shows only as a close.
      assertThat(channel.isOpen()).as("the proxy kept to the protocol after a GOAWAY").isTrue();
    }
  }

  private void decode(String text, boolean early) {
    if (!text.isEmpty() && channel.isOpen()) {
      decodingEarlyBytes = early;
      channel.pipeline().fireChannelRead(Unpooled.wrappedBuffer(text.getBytes(ISO_8859_1)));
    }
  }

  @Override
  void onEndOfInput() {
    parties.forEach(Party::onAbort);
  }

  @Override
  void offerToSpeak(List<Runnable> steps) {
    if (isClient && !codec.connection().goAwayReceived()) {
      parties.stream()
          .filter(party -> !party.begun && party.canSpeak())
          .findFirst()
          .ifPresent(call -> steps.add(() -> open(call)));
    }
    if (!isClient
        && run.plan.originsGoAway
        && !codec.connection().goAwaySent()
        && hasUnreadRequest()
        && run.dice.oneIn(10)) {
      steps.add(this::goAway);
    }
    for (Stream stream : streams.values()) {
      Party party = stream.party;
      if (party.canSpeak()) {
        steps.add(
            () -> {
              party.speak(stream);
              settle();
            });
      } else if (party.silenced && party.isSettled() && !inputEnded) {
        steps.add(() -> reset(stream.id, Http2Error.CANCEL));
      }
      if (stream.unconsumed > 0 && !party.frozen) {
        steps.add(stream::consume);
      }
    }
  }

  private boolean hasUnreadRequest() {
    Http2ConnectionHandler theirs = proxy.pipeline().get(Http2ConnectionHandler.class);
    return theirs != null
        && theirs.connection().local().lastStreamCreated()
            > codec.connection().remote().lastStreamCreated();
  }

  private void open(Party call) {
    Stream stream = new Stream(codec.connection().local().incrementAndGetNextStreamId(), call);
    streams.put(stream.id, stream);
    run.saw("an HTTP/2 client");
    call.speak(stream);
    settle();
  }

  /** Resets a stream, or as an origin goes away in good order. */
  @Override
  void disrupt() {
    if (ending) {
      return;
    }
    if (!isClient && run.dice.oneIn(2)) {
      goAway();
    } else if (!streams.isEmpty()) {
      Stream stream = run.dice.pick(List.copyOf(streams.values()));
      forfeit(stream.party);
      reset(
          stream.id,
          run.dice.pick(
              List.of(Http2Error.CANCEL, Http2Error.INTERNAL_ERROR, Http2Error.NO_ERROR)));
    }
  }

  private void goAway() {
    watchProxyForUnsentData();
    int lastId = codec.connection().remote().lastStreamCreated();
    codec.goAway(ctx, lastId, 0, Unpooled.EMPTY_BUFFER, ctx.newPromise());
    settle();
    endOfGoAway = Math.min(endOfGoAway, bytesSent);
    if (run.dice.oneIn(2)) {
      proxy.lag();
    }
  }

  /** Data that flow control holds back never shows on the wire, so the proxy's codec is asked. */
  private void watchProxyForUnsentData() {
    Http2ConnectionHandler theirs = proxy.pipeline().get(Http2ConnectionHandler.class);
    if (theirs == null) {
      return;
    }
    theirs
        .connection()
        .addListener(
            new Http2ConnectionAdapter() {
              @Override
              public void onGoAwayReceived(int lastId, long code, ByteBuf debug) {
                Http2Stream newest =
                    theirs.connection().stream(theirs.connection().local().lastStreamCreated());
                if (newest != null
                    && newest.id() > lastId
                    && !newest.isResetSent()
                    && theirs.encoder().flowController().hasFlowControlled(newest)) {
                  run.saw("a GOAWAY that disowns a stream with unsent data");
                  // The check runs outside the codec, which would swallow its failure.
                  run.loop.execute(
                      () ->
                          assertThat(newest.isResetSent())
                              .as("a disowned stream was reset")
                              .isFalse());
                }
              }
            });
  }

  private void reset(int id, Http2Error error) {
    codec.resetStream(ctx, id, error.code(), ctx.newPromise());
    settle();
  }

  private void settle() {
    while (!events.isEmpty()) {
      events.remove().run();
    }
    channel.flush();
    for (ByteBuf bytes; (bytes = channel.readOutbound()) != null; bytes.release()) {
      bytesSent += bytes.readableBytes();
      unsent.append(bytes.toString(ISO_8859_1));
    }
    if (!events.isEmpty()) {
      settle();
    }
  }

  private void onHeaders(int id, Map<String, String> got, boolean last) {
    boolean isHead = got.containsKey(isClient ? ":status" : ":path");
    if (isHead && !isClient) {
      if (run.plan.originsFail && run.dice.oneIn(10)) {
        run.saw("a refused stream");
        codec.resetStream(ctx, id, Http2Error.REFUSED_STREAM.code(), ctx.newPromise());
        return;
      }
      run.saw("an HTTP/2 origin");
      Answer answer = new Answer(run, false);
      parties.add(answer);
      streams.put(id, new Stream(id, answer));
    }
    Stream stream = streams.get(id);
    if (stream != null && isHead) {
      stream.party.onHead(got);
    }
    if (stream != null && last) {
      stream.party.onEnd(isHead ? Map.of() : got);
    }
  }

  private final class Stream implements Party.Outlet {
    final int id;
    final Party party;
    int unconsumed;

    Stream(int id, Party party) {
      this.id = id;
      this.party = party;
    }

    /** No later read can prompt the proxy to grant more, so it must do that by itself. */
    boolean awaitsOnlyWindow() {
      Http2Stream stream = codec.connection().stream(id);
      return stream != null
          && !party.isQuiet()
          && codec.encoder().flowController().windowSize(stream) <= 0
          && proxy.bytesRead == bytesSent;
    }

    void consume() {
      try {
        codec.decoder().flowController().consumeBytes(codec.connection().stream(id), unconsumed);
      } catch (Http2Exception failure) {
        throw new AssertionError(failure);
      }
      unconsumed = 0;
      settle();
    }

    @Override
    public void head(Map<String, String> head, boolean last) {
      Http2Headers headers = new DefaultHttp2Headers();
      head.forEach(headers::add);
      if (head.containsKey(":path")) {
        headers.scheme("http").authority("app.test");
      }
      codec.encoder().writeHeaders(ctx, id, headers, 0, last, ctx.newPromise());
    }

    @Override
    public void data(String text) {
      codec
          .encoder()
          .writeData(
              ctx,
              id,
              Unpooled.wrappedBuffer(text.getBytes(ISO_8859_1)),
              0,
              false,
              ctx.newPromise());
    }

    @Override
    public void end(Map<String, String> trailers) {
      if (trailers.isEmpty()) {
        codec.encoder().writeData(ctx, id, Unpooled.EMPTY_BUFFER, 0, true, ctx.newPromise());
      } else {
        head(trailers, true);
      }
    }

    @Override
    public boolean endsByLength() {
      return false;
    }
  }

  private final class Frames extends Http2FrameAdapter {
    private int window;

    @Override
    public void onSettingsRead(ChannelHandlerContext unused, Http2Settings settings) {
      Integer next = settings.initialWindowSize();
      if (next != null) {
        if (window != 0 && streams.values().stream().anyMatch(open -> !open.party.isQuiet())) {
          run.saw(next < window ? "a window that shrinks" : "a window that grows");
        }
        if (next < window && streams.values().stream().anyMatch(Stream::awaitsOnlyWindow)) {
          run.saw("a shrink that stops a stream whose data has all been read");
        }
        window = next;
      }
    }

    @Override
    public void onHeadersRead(
        ChannelHandlerContext unused,
        int id,
        Http2Headers headers,
        int parent,
        short weight,
        boolean exclusive,
        int padding,
        boolean last) {
      Map<String, String> got = new LinkedHashMap<>();
      headers.forEach(header -> got.put(header.getKey().toString(), header.getValue().toString()));
      events.add(() -> onHeaders(id, got, last));
    }

    @Override
    public int onDataRead(
        ChannelHandlerContext unused, int id, ByteBuf data, int padding, boolean last) {
      String text = data.toString(ISO_8859_1);
      events.add(
          () -> {
            Stream stream = streams.get(id);
            if (stream != null) {
              stream.unconsumed += text.length();
              stream.party.onData(text);
              if (last) {
                stream.party.onEnd(Map.of());
              }
            }
          });
      return padding;
    }
  }

  /**
   * After its GOAWAY, Netty's server silently closes the connection over DATA or RST_STREAM on a
   * later stream, which it should ignore. The proxy cannot avoid frames that cross the GOAWAY.
   */
  private final class LateFrames extends Http2FrameLogger {
    LateFrames() {
      super(LogLevel.TRACE);
    }

    @Override
    public void logData(
        Direction direction,
        ChannelHandlerContext unused,
        int id,
        ByteBuf data,
        int padding,
        boolean last) {
      gotLateFrame |= isPastGoAway(id);
    }

    @Override
    public void logRstStream(Direction direction, ChannelHandlerContext unused, int id, long code) {
      if (direction == Direction.INBOUND && isPastGoAway(id) && decodingEarlyBytes) {
        run.saw("a reset that crosses a GOAWAY");
        gotLateFrame = true;
      }
    }

    private boolean isPastGoAway(int id) {
      return !isClient
          && codec.connection().goAwaySent()
          && id > codec.connection().remote().lastStreamKnownByPeer();
    }
  }

  private final class Closings extends Http2ConnectionAdapter {
    @Override
    public void onStreamClosed(Http2Stream closed) {
      events.add(
          () -> {
            Stream stream = streams.remove(closed.id());
            if (stream != null) {
              stream.party.onAbort();
            }
          });
    }

    @Override
    public void onGoAwaySent(int lastId, long code, ByteBuf debug) {
      String cause = debug.toString(ISO_8859_1);
      events.add(() -> assertThat(code).as("the proxy broke the protocol: %s", cause).isZero());
    }
  }
}
