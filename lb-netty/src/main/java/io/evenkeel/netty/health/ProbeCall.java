package io.evenkeel.netty.health;

import io.evenkeel.core.health.ProbeResult;
import io.evenkeel.netty.connection.internal.http.UpstreamEdge;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.upstream.Connection;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import java.util.concurrent.CompletableFuture;

/**
 * One request of a probe, in whichever HTTP version the dialer speaks, and the reading of its
 * answer.
 */
abstract class ProbeCall implements UpstreamEdge.Listener {
  private final CompletableFuture<ProbeResult> result;

  ProbeCall(CompletableFuture<ProbeResult> result) {
    this.result = result;
  }

  /** Judges a piece of the body, which the caller releases. */
  abstract void read(HttpContent content);

  final void send(Connection connection, HttpRequest head, byte[] body) {
    head.headers().set(HttpHeaderNames.USER_AGENT, "evenkeel-probe");
    UpstreamEdge edge = UpstreamEdge.on(connection);
    edge.sendHead(head, this);
    edge.sendContent(new DefaultLastHttpContent(Unpooled.wrappedBuffer(body)));
    edge.flush();
  }

  final void pass() {
    result.complete(ProbeResult.healthy());
  }

  final void fail(String reason) {
    result.complete(ProbeResult.unhealthy(reason));
  }

  @Override
  public final void onContent(HttpContent content) {
    try {
      if (!result.isDone()) {
        read(content);
      }
    } finally {
      content.release();
    }
  }

  @Override
  public final void onFailure(ProxyError error) {
    fail(
        error == ProxyError.RESPONSE_MALFORMED
            ? "the answer is not well-formed HTTP"
            : "the connection closed before the answer was complete");
  }

  @Override
  public final void onInterim(HttpResponse head) {}

  @Override
  public final void onUpgrade(HttpResponse head) {}

  @Override
  public final void onReadComplete() {}

  @Override
  public final void onWritable() {}
}
