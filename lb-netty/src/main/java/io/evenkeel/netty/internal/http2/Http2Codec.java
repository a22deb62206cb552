package io.evenkeel.netty.internal.http2;

import io.evenkeel.netty.internal.memory.Budget;
import io.evenkeel.netty.internal.message.HttpLimits;
import io.netty.handler.codec.http2.AbstractHttp2ConnectionHandlerBuilder;
import io.netty.handler.codec.http2.DefaultHttp2Connection;
import io.netty.handler.codec.http2.DefaultHttp2ConnectionDecoder;
import io.netty.handler.codec.http2.DefaultHttp2FrameReader;
import io.netty.handler.codec.http2.DefaultHttp2RemoteFlowController;
import io.netty.handler.codec.http2.Http2ConnectionDecoder;
import io.netty.handler.codec.http2.Http2ConnectionEncoder;
import io.netty.handler.codec.http2.Http2ConnectionHandlerBuilder;
import io.netty.handler.codec.http2.Http2FrameAdapter;
import io.netty.handler.codec.http2.Http2FrameReader;
import io.netty.handler.codec.http2.Http2InboundFrameLogger;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.handler.codec.http2.UniformStreamByteDistributor;
import java.util.function.Function;

/** Puts Netty's HTTP/2 codec together, with this library's limits. */
final class Http2Codec extends AbstractHttp2ConnectionHandlerBuilder<Http2Connection, Http2Codec> {
  static final int FLOOD_WINDOW_SECONDS = 10;

  /**
   * The most resets in one flood window. Netty's default, 200 in 30 s, would disconnect a browser
   * that cancels a page full of requests twice.
   */
  private static final int MOST_RESETS = 5000;

  /** The arguments for the constructor of an {@link Http2Connection}. */
  record Parts(
      Http2ConnectionDecoder decoder,
      Http2ConnectionEncoder encoder,
      Http2Settings settings,
      FrameObserver observer,
      Budget budget) {}

  private final Budget budget;
  private final FrameObserver observer;
  private final Function<Parts, Http2Connection> maker;

  private Http2Codec(
      boolean server,
      int mostResets,
      Budget budget,
      FrameObserver observer,
      Function<Parts, Http2Connection> maker) {
    this.budget = budget;
    this.observer = observer;
    this.maker = maker;
    initialSettings(
        new Http2Settings()
            .initialWindowSize(ReceiveWindow.sizeFor(budget))
            .maxHeaderListSize(HttpLimits.LARGEST_HEAD));
    gracefulShutdownTimeoutMillis(0);
    decoderEnforceMaxRstFramesPerWindow(mostResets, FLOOD_WINDOW_SECONDS);
    Http2ConnectionEncoder encoder = newEncoder(server, mostResets, observer);
    Http2FrameReader reader =
        new Http2InboundFrameLogger(
            new DefaultHttp2FrameReader(new TrimmingHeadersDecoder()), observer);
    codec(new DefaultHttp2ConnectionDecoder(encoder.connection(), encoder, reader), encoder);
  }

  /**
   * Netty's builder takes no headers decoder, and only that builder can add the encoder's flood
   * limits. So it builds a whole handler, of which the encoder is kept.
   */
  private static Http2ConnectionEncoder newEncoder(
      boolean server, int mostResets, FrameObserver observer) {
    DefaultHttp2Connection state = new DefaultHttp2Connection(server);
    // Streams share the connection equally. Netty's default keeps a tree of priorities, which costs
    // more.
    state
        .remote()
        .flowController(
            new DefaultHttp2RemoteFlowController(state, new UniformStreamByteDistributor(state)));
    return new Http2ConnectionHandlerBuilder()
        .connection(state)
        .frameLogger(observer)
        .frameListener(new Http2FrameAdapter())
        // Let the peer refuse a large head: the client then gets a response, and nobody is blamed.
        .encoderIgnoreMaxHeaderListSize(true)
        .encoderEnforceMaxRstFramesPerWindow(mostResets, FLOOD_WINDOW_SECONDS)
        .build()
        .encoder();
  }

  static Http2Connection forServer(
      Budget budget, int streams, FrameObserver observer, Function<Parts, Http2Connection> maker) {
    int mostResets = Math.max(MOST_RESETS, 2 * streams);
    Http2Codec codec = new Http2Codec(true, mostResets, budget, observer, maker);
    codec.initialSettings().maxConcurrentStreams(streams);
    return codec.build();
  }

  static Http2Connection forClient(
      Budget budget, FrameObserver observer, Function<Parts, Http2Connection> maker) {
    Http2Codec codec = new Http2Codec(false, 0, budget, observer, maker);
    codec.initialSettings().pushEnabled(false);
    return codec.build();
  }

  @Override
  protected Http2Connection build(
      Http2ConnectionDecoder decoder, Http2ConnectionEncoder encoder, Http2Settings settings) {
    return maker.apply(new Parts(decoder, encoder, settings, observer, budget));
  }
}
