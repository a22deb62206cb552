package io.evenkeel.netty.health;

import io.evenkeel.core.health.ProbeResult;
import io.evenkeel.core.upstream.LoadReport;
import io.evenkeel.netty.internal.memory.Budget;
import io.evenkeel.netty.internal.message.Orca;
import io.evenkeel.netty.internal.stream.Cause;
import io.evenkeel.netty.internal.stream.ClientStream;
import io.evenkeel.netty.internal.upstream.Connection;
import io.evenkeel.netty.memory.MemoryBudget;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.ssl.SslHandler;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** Sends a probe's request, in whichever HTTP version the dialer speaks, and reads the response. */
abstract class ProbeCall implements ClientStream.Listener {
  private final CompletableFuture<ProbeResult> result;
  private @Nullable LoadReport load;

  ProbeCall(CompletableFuture<ProbeResult> result) {
    this.result = result;
  }

  /** Judges a piece of the body, which the caller releases. */
  abstract void read(HttpContent content);

  final void send(Connection connection, HttpRequest head, byte[] body) {
    if (!head.headers().contains(HttpHeaderNames.USER_AGENT)) {
      head.headers().set(HttpHeaderNames.USER_AGENT, "evenkeel-probe");
    }
    SslHandler tls = connection.channel().pipeline().get(SslHandler.class);
    if (tls != null && !head.headers().contains(HttpHeaderNames.HOST)) {
      head.headers().set(HttpHeaderNames.HOST, hostOf(tls.engine()));
    }
    ClientStream stream = connection.send(head, (Budget) MemoryBudget.shared(), this);
    stream.sendContent(new DefaultLastHttpContent(Unpooled.wrappedBuffer(body)));
    stream.flush();
  }

  /** The name that the handshake asked for. Many servers refuse a request for any other. */
  private static String hostOf(SSLEngine engine) {
    String name = engine.getPeerHost();
    String host = name.contains(":") && !name.startsWith("[") ? "[" + name + "]" : name;
    int port = engine.getPeerPort();
    return port == 0 || port == 443 ? host : host + ":" + port;
  }

  /** Keeps the load report in these headers, if there is one, for when the probe passes. */
  final void readLoad(HttpHeaders headers) {
    LoadReport found = Orca.take(headers);
    load = found == null ? load : found;
  }

  final void pass() {
    result.complete(load == null ? ProbeResult.healthy() : ProbeResult.healthy(load));
  }

  final void fail(String reason) {
    result.complete(ProbeResult.unhealthy(reason));
  }

  @Override
  public final void onContent(HttpContent content) {
    try {
      if (content instanceof LastHttpContent last) {
        readLoad(last.trailingHeaders());
      }
      if (!result.isDone()) {
        read(content);
      }
    } finally {
      content.release();
    }
  }

  @Override
  public final void onEnd(Cause cause) {
    if (cause == Cause.OUT_OF_MEMORY) {
      result.complete(ProbeResult.inconclusive("this process is short of memory"));
    } else if (cause == Cause.MALFORMED) {
      fail("the response is not well-formed HTTP");
    } else {
      fail("the connection closed before the response was complete");
    }
  }
}
