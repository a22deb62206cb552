package io.evenkeel.netty.internal.http1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.evenkeel.netty.internal.message.Headers;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import org.jspecify.annotations.Nullable;

/**
 * Writes HTTP/1.1 messages whose framing headers are already correct. A head waits for the first
 * piece of its body, or for a flush, so that a small message is one buffer and one {@code send}.
 *
 * <p>The connection calls this class directly. It is in the pipeline only so that a waiting head
 * goes out before a flush or another handler's write.
 */
@SuppressWarnings("NullAway.Init") // Netty calls handlerAdded before anything else
public final class Http1Writer extends ChannelOutboundHandlerAdapter {
  /** Up to this length, copying a piece of body costs less than writing a second buffer. */
  private static final int LONGEST_COPY = 4096;

  private static final int START_LINE_ROOM = 32;
  private static final int CRLF = '\r' << 8 | '\n';
  private static final byte[] STATUS_LINE_START = "HTTP/1.1 ".getBytes(US_ASCII);
  private static final byte[] REQUEST_LINE_END = " HTTP/1.1\r\n".getBytes(US_ASCII);

  private ChannelHandlerContext ctx;
  private @Nullable HttpRequest waitingRequest;
  private @Nullable HttpResponse waitingResponse;
  private boolean chunked;

  @Override
  public void handlerAdded(ChannelHandlerContext ctx) {
    this.ctx = ctx;
  }

  /**
   * Begins a request. Its headers must not change until the next call or a close, because the head
   * is encoded later.
   */
  public void sendRequest(HttpRequest head) {
    waitingRequest = head;
    chunked = head.headers().contains(HttpHeaderNames.TRANSFER_ENCODING);
  }

  /** Begins a response. The writer takes ownership of its headers, and recycles them. */
  public void sendResponse(HttpResponse head) {
    waitingResponse = head;
    chunked = head.headers().contains(HttpHeaderNames.TRANSFER_ENCODING);
  }

  /** Writes and releases the next piece of the body. */
  public void sendContent(HttpContent piece) {
    ByteBuf data = piece.content();
    int length = data.readableBytes();
    if (chunked) {
      sendChunk(piece);
    } else if (length == 0 || (hasWaitingHead() && length <= LONGEST_COPY)) {
      if (hasWaitingHead()) {
        send(takeHead(length).writeBytes(data, data.readerIndex(), length));
      }
      data.release();
    } else {
      sendWaitingHead();
      send(data);
    }
  }

  private void sendChunk(HttpContent piece) {
    ByteBuf data = piece.content();
    int length = data.readableBytes();
    ByteBuf out = takeHead(Math.min(length, LONGEST_COPY) + START_LINE_ROOM);
    if (length > 0) {
      out.writeCharSequence(Integer.toHexString(length), US_ASCII);
      out.writeShort(CRLF);
      if (length <= LONGEST_COPY) {
        out.writeBytes(data, data.readerIndex(), length);
      } else {
        send(out);
        send(data.retain());
        out = ctx.alloc().ioBuffer(START_LINE_ROOM);
      }
      out.writeShort(CRLF);
    }
    if (piece instanceof LastHttpContent last) {
      Headers.write(last.trailingHeaders(), out.writeByte('0').writeShort(CRLF));
      out.writeShort(CRLF);
    }
    data.release();
    send(out);
  }

  @Override
  public void write(ChannelHandlerContext ctx, Object message, ChannelPromise promise) {
    sendWaitingHead();
    ctx.write(message, promise);
  }

  @Override
  public void flush(ChannelHandlerContext ctx) {
    sendWaitingHead();
    ctx.flush();
  }

  @Override
  public void close(ChannelHandlerContext ctx, ChannelPromise promise) {
    waitingRequest = null;
    waitingResponse = null;
    ctx.close(promise);
  }

  private boolean hasWaitingHead() {
    return waitingRequest != null || waitingResponse != null;
  }

  private void sendWaitingHead() {
    if (hasWaitingHead()) {
      send(takeHead(0));
    }
  }

  /** A buffer with the waiting head, if there is one, and room for this much more. */
  private ByteBuf takeHead(int room) {
    HttpRequest request = waitingRequest;
    HttpResponse response = waitingResponse;
    waitingRequest = null;
    waitingResponse = null;
    if (request != null) {
      return encode(request, room);
    }
    return response != null ? encode(response, room) : ctx.alloc().ioBuffer(room);
  }

  private ByteBuf encode(HttpRequest head, int room) {
    ByteBuf out = newBuffer(head.uri(), head.headers(), room);
    ByteBufUtil.copy(head.method().asciiName(), out);
    // The decoders read one char for each byte, so this gives back the bytes that came.
    out.writeByte(' ').writeCharSequence(head.uri(), ISO_8859_1);
    Headers.write(head.headers(), out.writeBytes(REQUEST_LINE_END));
    return out.writeShort(CRLF);
  }

  private ByteBuf encode(HttpResponse head, int room) {
    String phrase = head.status().reasonPhrase();
    ByteBuf out = newBuffer(phrase, head.headers(), room).writeBytes(STATUS_LINE_START);
    ByteBufUtil.copy(head.status().codeAsText(), out);
    out.writeByte(' ').writeCharSequence(phrase, ISO_8859_1);
    Headers.write(head.headers(), out.writeShort(CRLF));
    Headers.recycle(head.headers());
    return out.writeShort(CRLF);
  }

  private ByteBuf newBuffer(String startText, HttpHeaders headers, int room) {
    return ctx.alloc()
        .ioBuffer(START_LINE_ROOM + startText.length() + Headers.likelySize(headers) + room);
  }

  private void send(ByteBuf bytes) {
    ctx.write(bytes, ctx.voidPromise());
  }
}
