package io.evenkeel.netty.http.internal.http1;

import io.evenkeel.netty.connection.internal.Connection;
import io.evenkeel.netty.http.internal.HttpSettings;
import io.evenkeel.netty.http.internal.UpstreamEdge;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpResponseEncoder;

/** The ways into the HTTP/1 edges, and the limits that they share. */
public final class Http1 {
  private static final int LONGEST_LINE = 16 * 1024;
  private static final int LARGEST_FIELD_BLOCK = 64 * 1024;

  private Http1() {}

  /** Sets up a client's pipeline with the library's own codec. */
  public static void serve(ChannelPipeline pipeline, HttpSettings settings) {
    RequestDecoder decoder = new RequestDecoder(settings.answersHalfClosed());
    pipeline.addLast(new HttpResponseEncoder(), decoder, new Http1Client(settings, decoder));
  }

  /** A handler to stand behind the host's codec. */
  public static ChannelHandler behindCodec(HttpSettings settings) {
    return new HostedRequests(settings);
  }

  /** The connection's edge, made on its first use. */
  public static UpstreamEdge upstreamEdge(Connection connection) {
    if (connection.codec() instanceof Http1Upstream edge) {
      return edge;
    }
    ResponseDecoder decoder = new ResponseDecoder();
    Http1Upstream edge = new Http1Upstream(connection, decoder);
    connection.channel().pipeline().addLast(new RequestEncoder(), decoder, edge);
    connection.setCodec(edge);
    return edge;
  }

  /** Strictness is set here because system properties can weaken Netty's defaults. */
  static HttpDecoderConfig decoding() {
    return new HttpDecoderConfig()
        .setMaxInitialLineLength(LONGEST_LINE)
        .setMaxHeaderSize(LARGEST_FIELD_BLOCK)
        .setMaxChunkSize(Integer.MAX_VALUE)
        .setStrictLineParsing(true)
        .setUseRfc9112TransferEncoding(true);
  }
}
