package io.evenkeel.netty.internal.http2;

import io.evenkeel.netty.internal.memory.Budget;
import io.evenkeel.netty.internal.message.HttpLimits;
import io.netty.handler.codec.http2.AbstractHttp2ConnectionHandlerBuilder;
import io.netty.handler.codec.http2.Http2ConnectionDecoder;
import io.netty.handler.codec.http2.Http2ConnectionEncoder;
import io.netty.handler.codec.http2.Http2Settings;
import java.util.function.Function;

/** Puts Netty's HTTP/2 codec together, with this library's limits. */
final class Http2Codec extends AbstractHttp2ConnectionHandlerBuilder<Http2Connection, Http2Codec> {
  static final int FLOOD_WINDOW_SECONDS = 10;

  /**
   * The most resets in one flood window. Netty's default, 200 in 30 s, would disconnect a browser
   * that cancels a page full of requests twice.
   */
  private static final int MOST_RESETS = 5000;

  static final int MOST_STREAMS = 128;

  /** The arguments for the constructor of an {@link Http2Connection}. */
  record Parts(
      Http2ConnectionDecoder decoder,
      Http2ConnectionEncoder encoder,
      Http2Settings settings,
      Budget budget) {}

  private final Budget budget;

  private final Function<Parts, Http2Connection> maker;

  private Http2Codec(boolean server, Budget budget, Function<Parts, Http2Connection> maker) {
    this.budget = budget;
    this.maker = maker;
    Http2Settings settings =
        new Http2Settings()
            .initialWindowSize(ReceiveWindow.sizeFor(budget))
            .maxHeaderListSize(HttpLimits.LARGEST_HEAD);
    server(server);
    initialSettings(
        server ? settings.maxConcurrentStreams(MOST_STREAMS) : settings.pushEnabled(false));
    gracefulShutdownTimeoutMillis(0);
    // Let the peer refuse a large head: the client then gets a response, and no upstream is blamed.
    encoderIgnoreMaxHeaderListSize(true);
    decoderEnforceMaxRstFramesPerWindow(server ? MOST_RESETS : 0, FLOOD_WINDOW_SECONDS);
    encoderEnforceMaxRstFramesPerWindow(server ? MOST_RESETS : 0, FLOOD_WINDOW_SECONDS);
  }

  static Http2Connection forServer(Budget budget, Function<Parts, Http2Connection> maker) {
    return new Http2Codec(true, budget, maker).build();
  }

  static Http2Connection forClient(Budget budget, Function<Parts, Http2Connection> maker) {
    return new Http2Codec(false, budget, maker).build();
  }

  @Override
  protected Http2Connection build(
      Http2ConnectionDecoder decoder, Http2ConnectionEncoder encoder, Http2Settings settings) {
    return maker.apply(new Parts(decoder, encoder, settings, budget));
  }
}
