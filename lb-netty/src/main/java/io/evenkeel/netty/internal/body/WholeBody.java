package io.evenkeel.netty.internal.body;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.netty.http.exchange.Body;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.function.Consumer;

/** A body that a filter has asked to see whole. */
final class WholeBody implements Body {
  private final HttpHeaders head;
  private final HttpHeaders trailers;
  private final Consumer<HttpHeaders> onChange;
  private byte[] bytes;

  /** Copies and releases the content. {@code onChange} corrects the head and the trailers. */
  WholeBody(LastHttpContent content, HttpHeaders head, Consumer<HttpHeaders> onChange) {
    this.head = head;
    this.onChange = onChange;
    try {
      this.bytes = ByteBufUtil.getBytes(content.content());
      this.trailers = new DefaultHttpHeaders().add(content.trailingHeaders());
    } finally {
      content.release();
    }
  }

  @Override
  public byte[] bytes() {
    return bytes.clone();
  }

  @Override
  public void set(byte[] next) {
    if (!Arrays.equals(bytes, next)) {
      bytes = next.clone();
      onChange.accept(head);
      onChange.accept(trailers);
    }
  }

  @Override
  public String text() {
    return new String(bytes, charset());
  }

  @Override
  public void setText(String text) {
    set(text.getBytes(charset()));
  }

  private Charset charset() {
    return HttpUtil.getCharset(head.get(HttpHeaderNames.CONTENT_TYPE, "").replace("\"", ""), UTF_8);
  }

  @Override
  public HttpHeaders trailers() {
    return trailers;
  }

  LastHttpContent content() {
    return new DefaultLastHttpContent(Unpooled.wrappedBuffer(bytes), trailers);
  }
}
