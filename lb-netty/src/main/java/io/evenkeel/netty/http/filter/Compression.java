package io.evenkeel.netty.http.filter;

import io.evenkeel.core.internal.Text;
import io.evenkeel.netty.http.exchange.BodyTransformer;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.internal.message.Grpc;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Compresses responses for the clients that accept it.
 *
 * <pre>{@code
 * HttpProxy.builder().filter(Compression.builder().build());
 * }</pre>
 *
 * <p>It uses gzip, and also brotli and zstd if {@code com.aayushatharva.brotli4j:brotli4j} and
 * {@code com.github.luben:zstd-jni} are present. It leaves alone what is already encoded, a range,
 * {@code no-transform} or gRPC. Nothing that an upstream has sent waits for more. Immutable.
 */
public final class Compression implements Filter {
  private static final Pattern TYPE = Pattern.compile("(\\*|[\\w.+-]+)/(\\*|(\\*\\+)?[\\w.+-]+)");
  private static final String EVENT_STREAM = "text/event-stream";

  private final Set<String> types;
  private final long minSize;
  private final List<ContentCoding> codings =
      Arrays.stream(ContentCoding.values()).filter(ContentCoding::isAvailable).toList();

  private Compression(Builder builder) {
    types = builder.types;
    minSize = builder.minSize;
  }

  /** Starts from the default settings. */
  public static Builder builder() {
    return new Builder();
  }

  @Override
  public void apply(Exchange exchange) {
    HttpHeaders request = exchange.headers();
    if (Grpc.isGrpc(request)) {
      return;
    }
    ContentCoding coding = forbidsChange(request) ? null : ContentCoding.choose(codings, request);
    exchange.onResponse(this::addVary);
    if (coding != null) {
      exchange.encodeResponseBody(response -> encode(response, coding));
    }
  }

  /**
   * A cache must not give the plain form to a client that could have had another, or the reverse.
   */
  private void addVary(HttpResponse response) {
    if (response.status().code() == 304 || isCandidate(response.headers())) {
      Vary.add(response.headers(), "Accept-Encoding");
    }
  }

  private @Nullable BodyTransformer encode(HttpResponse response, ContentCoding coding) {
    HttpHeaders headers = response.headers();
    if (!isCandidate(headers)
        || response.status().code() == 206
        || headers.contains(HttpHeaderNames.CONTENT_RANGE)
        || HttpUtil.getContentLength(response, Long.MAX_VALUE) < Math.max(1, minSize)) {
      return null;
    }
    addVary(response);
    headers.set(HttpHeaderNames.CONTENT_ENCODING, coding.token());
    return coding.newEncoder();
  }

  private boolean isCandidate(HttpHeaders response) {
    return response.get(HttpHeaderNames.CONTENT_ENCODING, "identity").equalsIgnoreCase("identity")
        && !forbidsChange(response)
        && isListed(response.get(HttpHeaderNames.CONTENT_TYPE, ""));
  }

  private static boolean forbidsChange(HttpHeaders headers) {
    return headers.containsValue(
        HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_TRANSFORM, true);
  }

  private boolean isListed(String contentType) {
    String type = contentType.split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
    int slash = type.indexOf('/');
    if (slash < 0 || type.startsWith("application/grpc")) {
      return false;
    }
    // An encoder would be held for as long as an event stream is open, so no wildcard takes one.
    if (types.contains(type) || type.equals(EVENT_STREAM)) {
      return types.contains(type);
    }
    String wildcard = type.substring(0, slash) + "/*";
    int plus = type.lastIndexOf('+');
    return types.contains("*/*")
        || types.contains(wildcard)
        || (plus > slash && types.contains(wildcard + type.substring(plus)));
  }

  /** Collects the settings. Not thread-safe. */
  public static final class Builder {
    private Set<String> types =
        Set.of(
            "text/*",
            "application/json",
            "application/*+json",
            "application/x-ndjson",
            "application/javascript",
            "application/xml",
            "application/*+xml",
            "application/wasm",
            "image/svg+xml");
    private long minSize = 1024;

    private Builder() {}

    /**
     * The content types to compress, such as {@code text/html}, {@code text/*} or {@code
     * application/*+json}. Default: text, JSON, JavaScript, XML, SVG and WebAssembly. An event
     * stream is compressed only if {@code text/event-stream} itself is listed.
     */
    public Builder types(Collection<String> listed) {
      if (listed.isEmpty()) {
        throw new IllegalArgumentException(
            "the list of types is empty; leave it out for the usual ones");
      }
      for (String type : listed) {
        if (!TYPE.matcher(type).matches()) {
          throw new IllegalArgumentException(
              Text.quoted(type) + " is not a content type such as text/html or text/*");
        }
      }
      types = Set.copyOf(listed.stream().map(type -> type.toLowerCase(Locale.ROOT)).toList());
      return this;
    }

    /** A body that is announced to be shorter than this stays as it is. Default 1,024 bytes. */
    public Builder minSize(long bytes) {
      if (bytes < 0) {
        throw new IllegalArgumentException("min-size must not be negative");
      }
      minSize = bytes;
      return this;
    }

    /** Makes the filter. */
    public Compression build() {
      return new Compression(this);
    }
  }
}
