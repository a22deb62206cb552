package io.evenkeel.netty.internal.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.netty.http.exchange.ErrorHandler;
import io.evenkeel.netty.http.exchange.ErrorResponse;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.message.Refusal;
import io.evenkeel.netty.internal.stream.Acceptor;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An error response, as the application's error handler sees it. */
final class ShapedError implements ErrorResponse {
  private static final Logger LOG = LoggerFactory.getLogger(ShapedError.class);

  private final Refusal reason;
  private final @Nullable Exchange exchange;
  private final HttpHeaders headers;
  private HttpResponseStatus status;
  private byte[] body;

  private ShapedError(FullHttpResponse usual, Refusal reason, @Nullable Exchange exchange) {
    this.reason = reason;
    this.exchange = exchange;
    this.headers = usual.headers().copy();
    this.status = usual.status();
    this.body = ByteBufUtil.getBytes(usual.content());
  }

  /** Returns the response to send in place of the usual one, which the caller no longer owns. */
  static FullHttpResponse of(
      FullHttpResponse usual,
      Refusal reason,
      @Nullable ErrorHandler handler,
      @Nullable Exchange exchange,
      Acceptor.Form form) {
    if (handler == null || form == Acceptor.Form.GRPC) {
      return usual;
    }
    ShapedError error = new ShapedError(usual, reason, exchange);
    try {
      handler.shape(error);
    } catch (RuntimeException | Error failure) {
      LOG.warn("The error handler failed on {}", error.cause(), failure);
      return usual;
    }
    usual.release();
    return new DefaultFullHttpResponse(
        HttpVersion.HTTP_1_1,
        error.status,
        Unpooled.wrappedBuffer(error.body),
        error.headers,
        EmptyHttpHeaders.INSTANCE);
  }

  @Override
  public HttpResponseStatus status() {
    return status;
  }

  @Override
  public void setStatus(HttpResponseStatus next) {
    Checks.between("an error's status", 400, 599, next.code());
    status = next;
  }

  @Override
  public String cause() {
    return reason.error().word();
  }

  @Override
  public String detail() {
    return reason.error().detail(reason.detail());
  }

  @Override
  public Optional<Exchange> exchange() {
    return Optional.ofNullable(exchange);
  }

  @Override
  public HttpHeaders headers() {
    return headers;
  }

  @Override
  public void setBody(String contentType, String text) {
    headers.set(HttpHeaderNames.CONTENT_TYPE, HttpSyntax.headerValue(contentType));
    body = text.getBytes(UTF_8);
  }
}
