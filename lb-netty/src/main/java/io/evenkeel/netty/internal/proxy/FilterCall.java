package io.evenkeel.netty.internal.proxy;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.netty.internal.memory.HeldBytes;
import io.evenkeel.netty.internal.message.Framing;
import io.evenkeel.netty.internal.message.Headers;
import io.evenkeel.netty.internal.message.HopByHop;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.message.Refusal;
import io.evenkeel.netty.internal.stream.ServerStream;
import io.evenkeel.netty.internal.upstream.PoolBackend;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A filter's own request to a backend, whose whole response the filter gets. */
final class FilterCall extends Subrequest {
  final CompletableFuture<FullHttpResponse> result = new CompletableFuture<>();

  private final int limit;
  private final HeldBytes content = new HeldBytes();
  private @Nullable HttpResponse response;
  private HttpHeaders trailers = EmptyHttpHeaders.INSTANCE;

  /** The caller still owns the request. */
  FilterCall(PoolBackend backend, FullHttpRequest request, int limit, ServerStream client)
      throws Refusal {
    super(backend, headOf(request), LeaseRequest.any(), client);
    this.limit = limit;
    send(request);
  }

  private static HttpRequest headOf(FullHttpRequest request) throws Refusal {
    HttpRequest head = Headers.copyOf(request).setProtocolVersion(HttpVersion.HTTP_1_1);
    HttpSyntax.requestTarget(head.uri());
    HopByHop.strip(head.headers());
    Framing whole = Framing.ofWhole(request);
    boolean statesLength = whole.announcesBody() || RequestFraming.expectsBody(head);
    (statesLength ? whole : new Framing(null, null, null)).restore(head.headers());
    LoopDetection.countPass(head.headers());
    return head;
  }

  @Override
  void onHead(HttpResponse head) {
    Headers.keep(head.headers());
    response = head;
  }

  @Override
  void onContent(HttpContent piece) throws Refusal {
    if ((long) content.size() + piece.content().readableBytes() > limit) {
      throw new Refusal(ProxyError.RESPONSE_TOO_LARGE, "");
    }
    content.add(piece.content());
    if (piece instanceof LastHttpContent last) {
      trailers = last.trailingHeaders();
    }
  }

  @Override
  long footprint() {
    return content.footprint();
  }

  @Override
  void onEnd(@Nullable ProxyError error) {
    ByteBuf held = content.take();
    byte[] bytes = ByteBufUtil.getBytes(held);
    held.release();
    if (error != null) {
      result.completeExceptionally(new IOException(error.word()));
      return;
    }
    HttpResponse head = requireNonNull(response);
    head.headers().remove(HttpHeaderNames.TRANSFER_ENCODING);
    result.complete(
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1,
            head.status(),
            Unpooled.wrappedBuffer(bytes),
            head.headers(),
            trailers));
  }
}
