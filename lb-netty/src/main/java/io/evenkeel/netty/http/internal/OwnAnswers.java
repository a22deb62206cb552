package io.evenkeel.netty.http.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.netty.internal.ProxyError;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.DateFormatter;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.AsciiString;
import java.time.Instant;
import java.util.Date;

/** The responses that the proxy makes itself. They name the cause, and never an address. */
public final class OwnAnswers {
  private static final AsciiString PROXY_STATUS = AsciiString.cached("proxy-status");

  private OwnAnswers() {}

  public static void send(ClientEdge client, HttpMethod method, Refusal refusal) {
    send(client, method, refusal.error(), refusal.detail());
  }

  /** Writes and flushes a whole response. The detail may be empty. */
  static void send(ClientEdge client, HttpMethod method, ProxyError error, String detail) {
    HttpResponseStatus status = HttpResponseStatus.valueOf(error.status());
    byte[] text = (status + (detail.isEmpty() ? "" : ": " + detail) + "\n").getBytes(UTF_8);
    String details = detail.isEmpty() ? "" : "; details=\"" + detail + "\"";
    HttpResponse head = new DefaultHttpResponse(HttpVersion.HTTP_1_1, status);
    head.headers()
        .set(HttpHeaderNames.DATE, DateFormatter.format(Date.from(Instant.now())))
        .set(HttpHeaderNames.CONTENT_TYPE, "text/plain; charset=utf-8")
        .setInt(HttpHeaderNames.CONTENT_LENGTH, text.length)
        .set(PROXY_STATUS, "evenkeel; error=" + error.type() + details);
    boolean hasBody = !method.equals(HttpMethod.HEAD);
    client.sendHead(head, hasBody);
    client.sendContent(
        hasBody
            ? new DefaultLastHttpContent(Unpooled.wrappedBuffer(text))
            : LastHttpContent.EMPTY_LAST_CONTENT);
    client.flush();
  }
}
