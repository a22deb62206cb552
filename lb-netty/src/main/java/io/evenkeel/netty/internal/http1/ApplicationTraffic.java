package io.evenkeel.netty.internal.http1;

import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Counts the requests that await a response, directly behind the application's HTTP/1 codec. The
 * proxy does not see a request that the application's handlers are still authenticating, or respond
 * to themselves. Without this count its connection would look idle, and be closed. Confined to the
 * channel's event loop.
 */
final class ApplicationTraffic extends ChannelDuplexHandler {
  private final Runnable onResponseWritten;
  private int open;
  private boolean inFinalResponse;
  private boolean inRequest;
  private boolean moved;

  ApplicationTraffic(Runnable onResponseWritten) {
    this.onResponseWritten = onResponseWritten;
  }

  /** The handlers that make up the application's HTTP/1 codec, in pipeline order. */
  static List<ChannelHandlerContext> codecs(ChannelPipeline pipeline) {
    List<ChannelHandlerContext> codecs = new ArrayList<>();
    for (Map.Entry<String, ChannelHandler> entry : pipeline) {
      ChannelHandler handler = entry.getValue();
      if (handler instanceof HttpServerCodec
          || handler instanceof HttpRequestDecoder
          || handler instanceof HttpResponseEncoder) {
        codecs.add(pipeline.context(handler));
      }
    }
    return codecs;
  }

  void attach(ChannelPipeline pipeline) {
    List<ChannelHandlerContext> codecs = codecs(pipeline);
    if (!codecs.isEmpty()) {
      pipeline.addAfter(codecs.get(codecs.size() - 1).name(), null, this);
    }
  }

  /**
   * Whether a request is unfinished, has no response yet, and has made no progress since the last
   * call.
   */
  boolean isStalled() {
    boolean stalled = inRequest && !moved && !inFinalResponse;
    moved = false;
    return stalled;
  }

  /** Whether a complete request awaits its response, or a response is being written. */
  boolean owesResponse() {
    return open > (inRequest ? 1 : 0) || inFinalResponse;
  }

  boolean hasOpenRequest() {
    return open > 0;
  }

  @Override
  public void channelRead(ChannelHandlerContext ctx, Object message) {
    if (message instanceof HttpRequest) {
      open++;
    }
    if (message instanceof HttpObject) {
      moved = true;
      inRequest = !(message instanceof LastHttpContent);
    }
    ctx.fireChannelRead(message);
  }

  @Override
  public void write(ChannelHandlerContext ctx, Object message, ChannelPromise promise) {
    if (message instanceof HttpResponse head) {
      inFinalResponse = head.status().code() >= 200;
    }
    boolean answered = inFinalResponse && message instanceof LastHttpContent;
    ctx.write(message, promise);
    if (answered) {
      inFinalResponse = false;
      open = Math.max(0, open - 1);
      onResponseWritten.run();
    }
  }
}
