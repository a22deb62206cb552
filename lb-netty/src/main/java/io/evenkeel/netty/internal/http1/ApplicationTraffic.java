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
  /**
   * How the latest request is arriving. Its last part leads to COMPLETE, and any other part to
   * PROGRESSING. A check for a stall leads from PROGRESSING to SILENT.
   */
  private enum RequestState {
    /** No request is partly read. */
    COMPLETE,
    /** A part has arrived since the last check for a stall. */
    PROGRESSING,
    /** Nothing has arrived since the last check for a stall. */
    SILENT
  }

  private final Runnable onResponseWritten;
  private int open;
  private RequestState request = RequestState.COMPLETE;

  /** Whether a final response is partly written. It may begin before its request is complete. */
  private boolean inFinalResponse;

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
    boolean stalled = request == RequestState.SILENT && !inFinalResponse;
    if (request == RequestState.PROGRESSING) {
      request = RequestState.SILENT;
    }
    return stalled;
  }

  /** Whether a complete request awaits its response, or a response is being written. */
  boolean owesResponse() {
    return open > (request == RequestState.COMPLETE ? 0 : 1) || inFinalResponse;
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
      request =
          message instanceof LastHttpContent ? RequestState.COMPLETE : RequestState.PROGRESSING;
    }
    ctx.fireChannelRead(message);
  }

  @Override
  public void write(ChannelHandlerContext ctx, Object message, ChannelPromise promise) {
    if (message instanceof HttpResponse head) {
      inFinalResponse = head.status().code() >= 200;
    }
    boolean endsResponse = inFinalResponse && message instanceof LastHttpContent;
    ctx.write(message, promise);
    if (endsResponse) {
      inFinalResponse = false;
      open = Math.max(0, open - 1);
      onResponseWritten.run();
    }
  }
}
