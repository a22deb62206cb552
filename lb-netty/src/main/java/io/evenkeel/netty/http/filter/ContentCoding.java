package io.evenkeel.netty.http.filter;

import static java.util.Objects.requireNonNullElse;

import com.aayushatharva.brotli4j.encoder.Encoder;
import io.evenkeel.netty.http.exchange.BodyTransformer;
import io.evenkeel.netty.internal.message.HopByHop;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.compression.Brotli;
import io.netty.handler.codec.compression.BrotliEncoder;
import io.netty.handler.codec.compression.JdkZlibEncoder;
import io.netty.handler.codec.compression.ZlibWrapper;
import io.netty.handler.codec.compression.Zstd;
import io.netty.handler.codec.compression.ZstdEncoder;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The codings that responses are compressed with, best first. */
enum ContentCoding {
  BR(2 << 20),
  ZSTD(128 << 10),
  GZIP(272 << 10);

  private static final Pattern WEIGHTED =
      Pattern.compile("(?i)([^\\s;]+)\\s*(?:;\\s*q\\s*=\\s*([01](?:\\.[0-9]*)?|\\.[0-9]+))?");

  /** About what an encoder holds, mostly outside the heap. */
  private final int footprint;

  ContentCoding(int footprint) {
    this.footprint = footprint;
  }

  String token() {
    return name().toLowerCase(Locale.ROOT);
  }

  boolean isAvailable() {
    return switch (this) {
      case BR -> Brotli.isAvailable();
      case ZSTD -> Zstd.isAvailable();
      case GZIP -> true;
    };
  }

  /** The one that the client likes best, or null if that is none at all (RFC 9110 12.5.3). */
  static @Nullable ContentCoding choose(List<ContentCoding> offered, HttpHeaders request) {
    Map<String, Double> weights = new HashMap<>();
    for (String item : HopByHop.tokens(request, HttpHeaderNames.ACCEPT_ENCODING)) {
      Matcher parts = WEIGHTED.matcher(item);
      if (parts.matches()) {
        String name = parts.group(1).toLowerCase(Locale.ROOT);
        double weight = Double.parseDouble(requireNonNullElse(parts.group(2), "1"));
        weights.merge(name.equals("x-gzip") ? "gzip" : name, weight, Math::min);
      }
    }
    double others = weights.getOrDefault("*", 0.0);
    ContentCoding best = null;
    double bestWeight = 0;
    for (ContentCoding coding : offered) {
      double weight = weights.getOrDefault(coding.token(), others);
      if (weight > bestWeight) {
        best = coding;
        bestWeight = weight;
      }
    }
    return bestWeight >= weights.getOrDefault("identity", others) ? best : null;
  }

  /** Each piece is flushed through the encoder, so none waits for the next. */
  BodyTransformer newEncoder() {
    EmbeddedChannel encoder = new EmbeddedChannel(newHandler());
    return new BodyTransformer() {
      @Override
      public void transform(ByteBuf in, ByteBuf out) {
        encoder.writeOutbound(in.readRetainedSlice(in.readableBytes()));
        drainTo(out);
      }

      @Override
      public void finish(ByteBuf rest, ByteBuf out, HttpHeaders trailers) {
        encoder.finish();
        drainTo(out);
      }

      private void drainTo(ByteBuf out) {
        for (ByteBuf encoded; (encoded = encoder.readOutbound()) != null; encoded.release()) {
          out.writeBytes(encoded);
        }
      }

      @Override
      public long footprint() {
        return footprint;
      }

      @Override
      public void close() {
        encoder.finishAndReleaseAll();
      }
    };
  }

  /** The levels are low, because compressing takes the event loop's time. */
  private ChannelHandler newHandler() {
    return switch (this) {
      case BR -> BrotliHandlers.create();
      case ZSTD -> new ZstdEncoder();
      case GZIP -> new JdkZlibEncoder(ZlibWrapper.GZIP, 4);
    };
  }

  /** A class of its own, so that it is loaded only if Brotli's library is there. */
  private static final class BrotliHandlers {
    static ChannelHandler create() {
      return new BrotliEncoder(new Encoder.Parameters().setQuality(4).setWindow(18), false);
    }
  }
}
