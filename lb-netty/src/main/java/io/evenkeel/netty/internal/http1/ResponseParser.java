package io.evenkeel.netty.internal.http1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.evenkeel.netty.internal.message.HopByHop;
import io.evenkeel.netty.internal.message.HttpLimits;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.message.Statuses;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses one response that the fast path has declined, interim ones included. Netty's decoder
 * cannot be made as lenient as real servers need, and it takes {@code Location hint: x} for {@code
 * Location}.
 *
 * <p>Leniency is safe here, because the proxy frames each response anew, and closes a connection
 * whose framing was in doubt.
 */
final class ResponseParser {
  private static final int QUOTED_BYTES = 40;
  private static final Pattern STATUS_LINE =
      Pattern.compile("(?s)[ \\t]*+HTTP/([1-9]\\.[0-9])[ \\t]++([1-9][0-9]{2})([ \\t].*)?");

  /** Fifteen hexadecimal digits always fit a long. */
  private static final int MOST_SIZE_DIGITS = 15;

  /** What comes next. An interim response leads back to STATUS_LINE, and a chunk to CHUNK_SIZE. */
  private enum State {
    STATUS_LINE,
    HEADERS,
    COUNTED_BODY,
    BODY_UNTIL_CLOSE,
    CHUNK_SIZE,
    CHUNK,
    CHUNK_END,
    TRAILERS
  }

  private final boolean toHead;
  private final LineReader lines = new LineReader();
  private State state = State.STATUS_LINE;
  private HttpVersion version = HttpVersion.HTTP_1_1;
  private HttpResponseStatus status = HttpResponseStatus.OK;
  private @Nullable HeaderSection section;
  private int emptyLines;

  /** How much of the body or the chunk is still to come. */
  private long left;

  ResponseParser(boolean toHead) {
    this.toHead = toHead;
  }

  /** Takes one step, if enough has come for it. Each head is followed by a last content. */
  void parse(ByteBuf in, List<Object> out) throws MalformedResponseException {
    switch (state) {
      case STATUS_LINE -> readStatusLine(in);
      case HEADERS -> readHeaders(in, out);
      case COUNTED_BODY -> {
        ByteBuf piece = readPiece(in);
        out.add(left > 0 ? new DefaultHttpContent(piece) : new DefaultLastHttpContent(piece));
      }
      case BODY_UNTIL_CLOSE ->
          out.add(new DefaultHttpContent(in.readRetainedSlice(in.readableBytes())));
      case CHUNK_SIZE -> readChunkSize(in);
      case CHUNK -> {
        out.add(new DefaultHttpContent(readPiece(in)));
        state = left > 0 ? State.CHUNK : State.CHUNK_END;
      }
      case CHUNK_END -> state = lines.next(in, 0) == null ? State.CHUNK_END : State.CHUNK_SIZE;
      case TRAILERS -> readTrailers(in, out);
    }
  }

  /** Whether the end of the connection is the end of the body. */
  boolean endsWithConnection() {
    return state == State.BODY_UNTIL_CLOSE;
  }

  long footprint() {
    return section == null ? 0 : section.footprint();
  }

  // The head.

  private void readStatusLine(ByteBuf in) throws MalformedResponseException {
    if ("H \t\r\n".indexOf(in.getByte(in.readerIndex())) < 0) {
      // Another protocol may never send a line's end.
      throw new MalformedResponseException(
          "the response is not HTTP/1: "
              + in.toString(
                      in.readerIndex(), Math.min(in.readableBytes(), QUOTED_BYTES), ISO_8859_1)
                  .lines()
                  .findFirst()
                  .orElse(""));
    }
    String line = lines.next(in, HttpLimits.LONGEST_LINE);
    // Some servers end the response before with a spare line break.
    if (line == null || (line.isEmpty() && ++emptyLines < HttpLimits.MOST_HEADERS)) {
      return;
    }
    Matcher parts = STATUS_LINE.matcher(line);
    if (!parts.matches()) {
      throw new MalformedResponseException(
          "the status line is not that of HTTP/1: "
              + line.substring(0, Math.min(line.length(), QUOTED_BYTES)));
    }
    version = parts.group(1).equals("1.0") ? HttpVersion.HTTP_1_0 : HttpVersion.HTTP_1_1;
    String phrase = HeaderSection.withoutControls(new StringBuilder(line.substring(parts.end(2))));
    status = HttpResponseStatus.valueOf(Integer.parseInt(parts.group(2)), phrase);
    section = new HeaderSection();
    state = State.HEADERS;
  }

  private void readHeaders(ByteBuf in, List<Object> out) throws MalformedResponseException {
    HttpHeaders headers = requireNonNull(section).read(lines, in);
    if (headers == null) {
      return;
    }
    section = null;
    state = frame(headers);
    out.add(new DefaultHttpResponse(version, status, headers));
    if (state == State.STATUS_LINE) {
      out.add(LastHttpContent.EMPTY_LAST_CONTENT);
    }
  }

  /** Leaves at most one header that frames the body, and returns what follows (RFC 9112 6.3). */
  private State frame(HttpHeaders headers) throws MalformedResponseException {
    boolean hasBody = !toHead && Statuses.isFollowedByBody(status.code());
    boolean counted = headers.contains(HttpHeaderNames.CONTENT_LENGTH);
    if (headers.contains(HttpHeaderNames.TRANSFER_ENCODING)) {
      boolean chunked = hasBody && isChunked(headers);
      headers.remove(HttpHeaderNames.TRANSFER_ENCODING);
      if (counted || version.equals(HttpVersion.HTTP_1_0)) {
        // The upstream may think that the body ends elsewhere (RFC 9112 6.1).
        headers.add(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE);
      }
      if (chunked) {
        headers.remove(HttpHeaderNames.CONTENT_LENGTH);
        headers.set(HttpHeaderNames.TRANSFER_ENCODING, HttpHeaderValues.CHUNKED);
        return State.CHUNK_SIZE;
      }
    }
    left = counted ? singleLength(headers) : -1;
    if (!hasBody || left == 0) {
      return State.STATUS_LINE;
    }
    return counted ? State.COUNTED_BODY : State.BODY_UNTIL_CLOSE;
  }

  /** Old servers say {@code identity} for no coding at all. The proxy offers no other coding. */
  private static boolean isChunked(HttpHeaders headers) throws MalformedResponseException {
    List<String> codings = HopByHop.tokens(headers, HttpHeaderNames.TRANSFER_ENCODING);
    codings.removeIf(HttpHeaderValues.IDENTITY::contentEqualsIgnoreCase);
    if (!codings.stream().allMatch(HttpHeaderValues.CHUNKED::contentEqualsIgnoreCase)) {
      throw new MalformedResponseException("the transfer coding is not chunked: " + codings);
    }
    if (codings.size() > 1) {
      throw new MalformedResponseException("the body is chunked twice");
    }
    return !codings.isEmpty();
  }

  /** A length may be repeated, as long as it is the same (RFC 9110 8.6). */
  private static long singleLength(HttpHeaders headers) throws MalformedResponseException {
    List<String> stated = HopByHop.tokens(headers, HttpHeaderNames.CONTENT_LENGTH);
    long length = stated.isEmpty() ? -1 : HttpSyntax.contentLength(stated.get(0));
    if (length < 0 || stated.stream().anyMatch(each -> HttpSyntax.contentLength(each) != length)) {
      throw new MalformedResponseException("Content-Length is not one number: " + stated);
    }
    if (stated.size() > 1) {
      headers.add(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE);
    }
    if (!headers.getAll(HttpHeaderNames.CONTENT_LENGTH).equals(List.of(Long.toString(length)))) {
      headers.set(HttpHeaderNames.CONTENT_LENGTH, length);
    }
    return length;
  }

  // The body.

  private ByteBuf readPiece(ByteBuf in) {
    ByteBuf piece = in.readRetainedSlice((int) Math.min(left, in.readableBytes()));
    left -= piece.readableBytes();
    return piece;
  }

  private void readChunkSize(ByteBuf in) throws MalformedResponseException {
    String line = lines.next(in, HttpLimits.LONGEST_LINE);
    if (line == null) {
      return;
    }
    int extensions = line.indexOf(';');
    left = chunkSize((extensions < 0 ? line : line.substring(0, extensions)).trim());
    section = left > 0 ? null : new HeaderSection();
    state = left > 0 ? State.CHUNK : State.TRAILERS;
  }

  private static long chunkSize(String digits) throws MalformedResponseException {
    int start = 0;
    while (start < digits.length() - 1 && digits.charAt(start) == '0') {
      start++;
    }
    try {
      if (!digits.isEmpty() && digits.length() - start <= MOST_SIZE_DIGITS) {
        return HexFormat.fromHexDigitsToLong(digits, start, digits.length());
      }
    } catch (NumberFormatException notHexadecimal) {
      throw new MalformedResponseException("a chunk's size is not a number");
    }
    throw new MalformedResponseException("a chunk's size is missing or too large");
  }

  private void readTrailers(ByteBuf in, List<Object> out) throws MalformedResponseException {
    HttpHeaders trailers = requireNonNull(section).read(lines, in);
    if (trailers == null) {
      return;
    }
    section = null;
    trailers
        .remove(HttpHeaderNames.CONTENT_LENGTH)
        .remove(HttpHeaderNames.TRANSFER_ENCODING)
        .remove(HttpHeaderNames.TRAILER);
    out.add(
        trailers.isEmpty()
            ? LastHttpContent.EMPTY_LAST_CONTENT
            : new DefaultLastHttpContent(Unpooled.EMPTY_BUFFER, trailers));
  }
}
