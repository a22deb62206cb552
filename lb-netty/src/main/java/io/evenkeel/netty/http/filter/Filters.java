package io.evenkeel.netty.http.filter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.exchange.RequestKey;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.message.Statuses;
import io.evenkeel.netty.internal.proxy.InternalExchange;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.util.AsciiString;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Factories for the built-in filters.
 *
 * <pre>{@code
 * Route.builder().pathPrefix("/orders")
 *     .filter(Filters.rewritePrefix("/orders", "/"))
 *     .filter(Filters.limit(Limiter.rate(100, Duration.ofSeconds(1)), RequestKey.clientAddress()))
 *     .to(orders);
 * }</pre>
 *
 * <p>The filters are thread-safe. Each factory throws {@link IllegalArgumentException} for text
 * that could not stand in a message.
 */
public final class Filters {
  private static final Pattern PLAUSIBLE_ID = Pattern.compile("[\\w.:+=/@-]{1,128}");
  private static final Set<String> CONNECTION_HEADERS =
      Set.of("connection", "content-length", "keep-alive", "te", "transfer-encoding", "upgrade");

  private Filters() {}

  /** Sets a request header, in place of any that the client sent. */
  public static Filter setRequestHeader(String name, String value) {
    return onRequest(setting(name, value));
  }

  /** Adds a line to a request header. */
  public static Filter addRequestHeader(String name, String value) {
    return onRequest(adding(name, value));
  }

  /** Removes a request header. */
  public static Filter removeRequestHeader(String name) {
    return onRequest(removing(name));
  }

  /** Sets a response header, in place of any that the upstream sent. */
  public static Filter setResponseHeader(String name, String value) {
    return onResponse(setting(name, value));
  }

  /** Adds a line to a response header. */
  public static Filter addResponseHeader(String name, String value) {
    return onResponse(adding(name, value));
  }

  /** Removes a response header. */
  public static Filter removeResponseHeader(String name) {
    return onResponse(removing(name));
  }

  /** Replaces {@code Host}, and passes the client's on in {@code X-Forwarded-Host}. */
  public static Filter rewriteHost(String host) {
    HttpSyntax.host(host);
    return exchange -> {
      HttpHeaders headers = exchange.headers();
      String asked = headers.get(HttpHeaderNames.HOST);
      if (asked != null) {
        exchange.setAttribute(Locations.REPLACED_HOST, asked);
        if (!headers.contains(Locations.FORWARDED_HOST)) {
          headers.set(Locations.FORWARDED_HOST, asked);
        }
      }
      headers.set(HttpHeaderNames.HOST, host);
    };
  }

  /** Removes leading path segments: {@link #rewritePrefix} with the replacement {@code /}. */
  public static Filter stripPrefix(String prefix) {
    return rewritePrefix(prefix, "/");
  }

  /**
   * Replaces leading path segments, matched as a route matches them. The rest of the target stays
   * byte for byte. Other paths pass unchanged, and one with a dot segment gets 400.
   *
   * <p>If this only takes segments off the front, they are appended to {@code X-Forwarded-Prefix}.
   * The change is undone in the upstream's {@code Location}, {@code Content-Location} and {@code
   * Refresh}, where those name a path on the request's host.
   */
  public static Filter rewritePrefix(String prefix, String replacement) {
    return new PrefixRewrite(prefix, replacement);
  }

  /**
   * Responds with a redirect.
   *
   * @param status 301, 302, 303, 307 or 308
   * @param location in which {@code {host}} stands for the request's host without its port, and
   *     {@code {target}} for its path and query. Where it needs a host, a request without one gets
   *     400.
   */
  public static Filter redirect(int status, String location) {
    return new Redirect(status, location);
  }

  /** Responds to every request with this status and text. */
  public static Filter respond(int status, String contentType, String body) {
    HttpResponseStatus code =
        HttpResponseStatus.valueOf(Checks.between("status", 200, 599, status));
    String type = HttpSyntax.headerValue(contentType);
    byte[] bytes = body.getBytes(UTF_8);
    if (bytes.length > 0 && !Statuses.allowsContent(status)) {
      throw new IllegalArgumentException("status " + status + " cannot have a body");
    }
    return exchange -> {
      FullHttpResponse response =
          new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, code, Unpooled.wrappedBuffer(bytes));
      response.headers().set(HttpHeaderNames.CONTENT_TYPE, type);
      exchange.respond(response);
    };
  }

  /**
   * Gives each request and its response an id in this header. One that the client sent is kept if
   * it is at most 128 letters, digits and characters of {@code _.:+=/@-}. The ids are unique, but
   * not secret.
   */
  public static Filter requestId(String name) {
    AsciiString header = headerName(name);
    return exchange -> {
      String sent = exchange.headers().get(header, "");
      ThreadLocalRandom random = ThreadLocalRandom.current();
      String id =
          PLAUSIBLE_ID.matcher(sent).matches()
              ? sent
              : HexFormat.of().toHexDigits(random.nextLong())
                  + HexFormat.of().toHexDigits(random.nextLong());
      exchange.headers().set(header, id);
      exchange.onResponse(response -> response.headers().set(header, id));
    };
  }

  /** Refuses a request body longer than this with 413. */
  public static Filter maxBodySize(long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("max-body-size must not be negative");
    }
    return exchange -> exchange.limitBody(bytes);
  }

  /**
   * Responds with 429 to requests that the limiter denies. All requests that pass this filter count
   * together.
   */
  public static Filter limit(Limiter limiter) {
    return limit(limiter, exchange -> null);
  }

  /**
   * Responds with 429 to requests that the limiter denies. Requests without a key count together.
   * With {@link RequestKey#clientAddress()}, so do the IPv6 addresses of one /64.
   */
  public static Filter limit(Limiter limiter, RequestKey key) {
    requireNonNull(limiter);
    RequestKey group = key.equals(RequestKey.clientAddress()) ? RequestKey.clientNetwork() : key;
    return exchange -> {
      CompletionStage<Permit> asked = limiter.acquire(requireNonNullElse(group.of(exchange), ""));
      // Also releases a permit that comes after the client has left.
      Runnable release = () -> asked.thenAccept(Permit::release);
      if (exchange instanceof InternalExchange internal) {
        internal.beforeLastByte(release);
      } else {
        exchange.onEnd(release);
      }
      exchange.waitFor(
          asked, permit -> permit.retryAfter().ifPresent(wait -> deny(exchange, wait)));
    };
  }

  private static void deny(Exchange exchange, Duration wait) {
    FullHttpResponse response = ProxyError.RATE_LIMITED.response("");
    long seconds = Math.max(1, wait.plusNanos(999_999_999).toSeconds());
    response.headers().set(HttpHeaderNames.RETRY_AFTER, seconds);
    if (exchange instanceof InternalExchange internal) {
      internal.respond(ProxyError.RATE_LIMITED, response);
    } else {
      exchange.respond(response);
    }
  }

  private static Filter onRequest(Consumer<HttpHeaders> change) {
    return exchange -> change.accept(exchange.headers());
  }

  private static Filter onResponse(Consumer<HttpHeaders> change) {
    Consumer<HttpResponse> onHead = response -> change.accept(response.headers());
    return exchange -> exchange.onResponse(onHead);
  }

  private static Consumer<HttpHeaders> setting(String name, String value) {
    return removing(name).andThen(adding(name, value));
  }

  private static Consumer<HttpHeaders> adding(String name, String value) {
    AsciiString header = headerName(name);
    String octets = HttpSyntax.headerValue(value);
    return headers -> headers.add(header, octets);
  }

  private static Consumer<HttpHeaders> removing(String name) {
    AsciiString header = headerName(name);
    return headers -> headers.remove(header);
  }

  private static AsciiString headerName(String name) {
    if (CONNECTION_HEADERS.contains(
        HttpSyntax.token("header name", name).toLowerCase(Locale.ROOT))) {
      throw new IllegalArgumentException(
          name + " describes the connection, so no filter may change it");
    }
    return AsciiString.of(name);
  }
}
