package io.evenkeel.netty.http.internal.http1;

import io.evenkeel.netty.http.internal.HttpSettings;
import io.evenkeel.netty.internal.http1.Http1Writer;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelPipeline;

/** The ways into the client's HTTP/1 edge. */
public final class Http1 {

  private Http1() {}

  /** Sets up a client's pipeline with the library's own codec. */
  public static void serve(ChannelPipeline pipeline, HttpSettings settings) {
    Http1Writer writer = new Http1Writer();
    RequestDecoder decoder = new RequestDecoder(settings, writer);
    pipeline.addLast(writer, decoder, new Http1Client(settings, decoder));
  }

  /** A handler to stand behind the host's codec. */
  public static ChannelHandler behindCodec(HttpSettings settings) {
    return new HostedRequests(settings);
  }
}
