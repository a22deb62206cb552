package io.evenkeel.netty.internal.body;

import io.evenkeel.netty.http.exchange.BodyTransformer;
import io.evenkeel.netty.internal.memory.HeldBytes;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.message.Refusal;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One transformer at work on one body, with the input that it has left unread. */
final class Transformation {
  private static final Logger LOG = LoggerFactory.getLogger(Transformation.class);

  private final BodyTransformer transformer;
  private final ByteBufAllocator allocator;
  private final Consumer<HttpHeaders> onChange;
  private final ProxyError tooLarge;
  private final HeldBytes unread = new HeldBytes();

  /** {@code onChange} corrects the trailers. */
  Transformation(
      BodyTransformer transformer,
      ByteBufAllocator allocator,
      Consumer<HttpHeaders> onChange,
      ProxyError tooLarge) {
    this.transformer = transformer;
    this.allocator = allocator;
    this.onChange = onChange;
    this.tooLarge = tooLarge;
  }

  /**
   * Passes a piece through each in turn, and releases it. Returns null if nothing comes out yet.
   */
  static @Nullable HttpContent applyAll(List<Transformation> all, HttpContent piece)
      throws Refusal {
    HttpContent result = piece;
    for (int index = 0; result != null && index < all.size(); index++) {
      result = all.get(index).apply(result);
    }
    return result;
  }

  static long footprintOf(List<Transformation> all) {
    long bytes = 0;
    for (Transformation each : all) {
      bytes += each.unread.footprint() + each.transformer.footprint();
    }
    return bytes;
  }

  static void closeAll(List<Transformation> all) {
    for (Transformation each : all) {
      each.unread.release();
      close(each.transformer);
    }
    all.clear();
  }

  static void close(BodyTransformer transformer) {
    try {
      transformer.close();
    } catch (RuntimeException | Error failure) {
      LOG.warn("Closing a body transformer failed", failure);
    }
  }

  @Nullable HttpContent apply(HttpContent piece) throws Refusal {
    ByteBuf in = joinedTo(piece.content());
    HttpHeaders trailers = piece instanceof LastHttpContent last ? last.trailingHeaders() : null;
    ByteBuf out = Unpooled.EMPTY_BUFFER;
    try {
      out = allocator.buffer(in.readableBytes());
      transform(in, out);
      if (trailers != null) {
        HttpHeaders changed = new DefaultHttpHeaders().add(trailers);
        onChange.accept(changed);
        transformer.finish(in, out, changed);
        return new DefaultLastHttpContent(out.retain(), changed);
      }
      if (in.readableBytes() > HeldBytes.LIMIT) {
        throw new Refusal(tooLarge, "a part of the body is too large");
      }
      unread.add(in);
      return out.isReadable() ? new DefaultHttpContent(out.retain()) : null;
    } catch (RuntimeException | Error failure) {
      LOG.warn("A body transformer failed", failure);
      throw new Refusal(ProxyError.INTERNAL, "");
    } finally {
      in.release();
      out.release();
    }
  }

  private ByteBuf joinedTo(ByteBuf more) {
    if (unread.size() == 0) {
      return more.slice(); // which shares the piece's reference count, but not its indexes
    }
    try {
      unread.add(more);
    } finally {
      more.release();
    }
    return unread.take();
  }

  private void transform(ByteBuf in, ByteBuf out) {
    while (in.isReadable()) {
      int read = in.readerIndex();
      int written = out.writerIndex();
      transformer.transform(in, out);
      if (in.readerIndex() == read) {
        if (out.writerIndex() != written) {
          throw new IllegalStateException(
              "the transformer wrote without reading, so it would get the same bytes again");
        }
        return;
      }
    }
  }
}
