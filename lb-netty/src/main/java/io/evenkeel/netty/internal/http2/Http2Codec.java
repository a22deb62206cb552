package io.evenkeel.netty.internal.http2;

import io.evenkeel.netty.internal.message.HttpLimits;
import io.netty.handler.codec.http2.AbstractHttp2ConnectionHandlerBuilder;
import io.netty.handler.codec.http2.Http2ConnectionDecoder;
import io.netty.handler.codec.http2.Http2ConnectionEncoder;
import io.netty.handler.codec.http2.Http2Settings;
import java.util.function.Function;

/** Puts Netty's HTTP/2 codec together, with this library's limits. */
public final class Http2Codec
    extends AbstractHttp2ConnectionHandlerBuilder<Http2Connection, Http2Codec> {
  static final int FLOOD_WINDOW_SECONDS = 10;

  /** Netty's 200 in 30 s is less than one client that cancels a page full of requests twice. */
  private static final int MOST_RESETS = 5000;

  public static final int MOST_STREAMS = 128;
  public static final int LARGEST_HEAD = HttpLimits.LONGEST_LINE + HttpLimits.LARGEST_FIELD_BLOCK;
  private static final int STREAM_WINDOW = 256 * 1024;

  /** What a link is made of. */
  public record Parts(
      Http2ConnectionDecoder decoder, Http2ConnectionEncoder encoder, Http2Settings settings) {}

  private final Function<Parts, Http2Connection> maker;

  private Http2Codec(boolean server, Function<Parts, Http2Connection> maker) {
    this.maker = maker;
    Http2Settings settings =
        new Http2Settings().initialWindowSize(STREAM_WINDOW).maxHeaderListSize(LARGEST_HEAD);
    server(server);
    initialSettings(
        server ? settings.maxConcurrentStreams(MOST_STREAMS) : settings.pushEnabled(false));
    gracefulShutdownTimeoutMillis(0);
    // Let the peer refuse a large head: that gives the client an answer, and blames no upstream.
    encoderIgnoreMaxHeaderListSize(true);
    decoderEnforceMaxRstFramesPerWindow(server ? MOST_RESETS : 0, FLOOD_WINDOW_SECONDS);
    encoderEnforceMaxRstFramesPerWindow(server ? MOST_RESETS : 0, FLOOD_WINDOW_SECONDS);
  }

  public static Http2Connection forServer(Function<Parts, Http2Connection> maker) {
    return new Http2Codec(true, maker).build();
  }

  public static Http2Connection forClient(Function<Parts, Http2Connection> maker) {
    return new Http2Codec(false, maker).build();
  }

  @Override
  protected Http2Connection build(
      Http2ConnectionDecoder decoder, Http2ConnectionEncoder encoder, Http2Settings settings) {
    return maker.apply(new Parts(decoder, encoder, settings));
  }
}
