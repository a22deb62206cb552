package io.evenkeel.netty.http.filter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.exchange.RequestKey;
import io.evenkeel.netty.internal.channel.AddressRanges;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.message.OptionalLibrary;
import io.evenkeel.netty.internal.message.PathRegex;
import io.evenkeel.netty.internal.message.PathTemplate;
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
import java.util.Collection;
import java.util.HexFormat;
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

  private Filters() {}

  /** Sets a request header, in place of any that the client sent. */
  public static Filter setRequestHeader(String name, String value) {
    return onRequest(setting(name, value));
  }

  /** As above, with placeholders. If one has no value, the header is removed. */
  public static Filter setRequestHeader(String name, Template value) {
    return TemplatedHeader.onRequest(HeaderChanges.changeable(name), value, true);
  }

  /** Adds a line to a request header. */
  public static Filter addRequestHeader(String name, String value) {
    return onRequest(adding(name, value));
  }

  /** As above, with placeholders. If one has no value, the header is removed. */
  public static Filter addRequestHeader(String name, Template value) {
    return TemplatedHeader.onRequest(HeaderChanges.changeable(name), value, false);
  }

  /** Removes a request header. */
  public static Filter removeRequestHeader(String name) {
    return onRequest(removing(name));
  }

  /** Sets a response header, in place of any that the upstream sent. */
  public static Filter setResponseHeader(String name, String value) {
    return onResponse(setting(name, value));
  }

  /**
   * As above, with placeholders that the request fills. If one has no value, the header is removed.
   */
  public static Filter setResponseHeader(String name, Template value) {
    return TemplatedHeader.onResponse(HeaderChanges.changeable(name), value, true);
  }

  /** Adds a line to a response header. */
  public static Filter addResponseHeader(String name, String value) {
    return onResponse(adding(name, value));
  }

  /** As above, with placeholders that the request fills. If one has no value, nothing is added. */
  public static Filter addResponseHeader(String name, Template value) {
    return TemplatedHeader.onResponse(HeaderChanges.changeable(name), value, false);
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
   * Replaces leading path segments, matched as a route matches them. The replacement may hold
   * placeholders, such as a variable of the prefix. The rest of the target stays byte for byte.
   * Other paths pass unchanged, and one with a dot segment gets 400.
   *
   * <p>If this only takes segments off the front, they are appended to {@code X-Forwarded-Prefix}.
   * The change is undone in the upstream's {@code Location}, {@code Content-Location} and {@code
   * Refresh}, where those name a path on the request's host, and in a cookie's path unless that is
   * {@code /}.
   */
  public static Filter rewritePrefix(String prefix, String replacement) {
    return new PrefixRewrite(prefix, replacement);
  }

  /**
   * Gives every request a new path, in which the {@linkplain Template placeholders} are filled and
   * percent-encoded: {@code /v2/orders/{path.id}}. The query is kept, behind any that the new path
   * has, unless that uses {@code {query}} or {@code {target}}. A request that lacks a value, or has
   * a dot segment, gets 400. The change is undone in the response as {@link #rewritePrefix} undoes
   * it.
   */
  public static Filter rewritePath(String to) {
    return new PathRewrite(null, to);
  }

  /** As above, for the paths that match a template, such as {@code /users/{id}}. Others pass. */
  public static Filter rewritePath(String template, String to) {
    return new PathRewrite(PathTemplate.whole(template), to);
  }

  /**
   * As above, for the decoded paths that hold a match of an expression in RE2's syntax. The whole
   * path is replaced. The groups are {@code {path.1}} and so on, or {@code {path.NAME}}.
   *
   * @throws IllegalStateException without the dependency {@code com.google.re2j:re2j}
   */
  public static Filter rewritePathRegex(String regex, String to) {
    OptionalLibrary.RE2J.requireFor("a regular expression");
    return new PathRewrite(new PathRegex(regex), to);
  }

  /**
   * Responds with a redirect.
   *
   * @param status 301, 302, 303, 307 or 308
   * @param location in which the {@linkplain Template placeholders} are filled and percent-encoded.
   *     Where it needs a host, a request without one gets 400.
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
    AsciiString header = HeaderChanges.changeable(name);
    return exchange -> {
      String sent = exchange.headers().get(header, "");
      ThreadLocalRandom random = ThreadLocalRandom.current();
      String id =
          PLAUSIBLE_ID.matcher(sent).matches()
              ? sent
              : HexFormat.of().toHexDigits(random.nextLong())
                  + HexFormat.of().toHexDigits(random.nextLong());
      exchange.headers().set(header, id);
      exchange.setAttribute(Exchange.REQUEST_ID, id);
      exchange.onResponse(response -> response.headers().set(header, id));
    };
  }

  /**
   * Refuses a request with 403 unless its {@linkplain Exchange#clientAddress() client} is in one of
   * these ranges: IP addresses, CIDR blocks, or {@code unix}.
   */
  public static Filter allow(Collection<String> ranges) {
    return byAddress(AddressRanges.parse(ranges), true);
  }

  /** Refuses a request with 403 if its client is in one of these ranges. */
  public static Filter deny(Collection<String> ranges) {
    return byAddress(AddressRanges.parse(ranges), false);
  }

  private static Filter byAddress(AddressRanges ranges, boolean allowed) {
    return exchange -> {
      if (ranges.contains(exchange.clientAddress().orElse(null)) != allowed) {
        exchange.refuse(HttpResponseStatus.FORBIDDEN, "");
      }
    };
  }

  /**
   * Sends a copy of some requests to another backend; see {@link Exchange#mirrorTo}.
   *
   * @param share from 0 to 1; each request is drawn at random
   */
  public static Filter mirror(Backend backend, double share) {
    requireNonNull(backend);
    Checks.fraction("the share", share);
    return exchange -> {
      if (ThreadLocalRandom.current().nextDouble() < share) {
        exchange.mirrorTo(backend);
      }
    };
  }

  /** Sends a request to this backend if its own pool cannot serve it, and that is safe. */
  public static Filter fallback(Backend backend) {
    requireNonNull(backend);
    return fallback(exchange -> exchange.setBackend(backend));
  }

  /** Runs the filter on a request that its pool cannot serve; see {@link Exchange#setFallback}. */
  public static Filter fallback(Filter answer) {
    requireNonNull(answer);
    return exchange -> exchange.setFallback(answer);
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

    long seconds = Math.max(1, wait.plusNanos(999_999_999).toSeconds());
    exchange
        .refuse(HttpResponseStatus.TOO_MANY_REQUESTS, "")
        .set(HttpHeaderNames.RETRY_AFTER, seconds);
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
    AsciiString header = HeaderChanges.changeable(name);
    String octets = HttpSyntax.headerValue(value);
    return headers -> headers.add(header, octets);
  }

  private static Consumer<HttpHeaders> removing(String name) {
    AsciiString header = HeaderChanges.changeable(name);
    return headers -> headers.remove(header);
  }
}
