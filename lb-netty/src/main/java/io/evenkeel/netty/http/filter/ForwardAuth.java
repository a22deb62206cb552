package io.evenkeel.netty.http.filter;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Text;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.internal.message.Headers;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.message.ReservedHeaders;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpStatusClass;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.util.AsciiString;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks another service whether to let each request in.
 *
 * <pre>{@code
 * Filter login = ForwardAuth.builder().path("/verify").copyHeaders(List.of("x-user")).build(auth);
 * }</pre>
 *
 * <p>The service gets a GET with the request's headers and no body, and finds the request's own
 * method and target in {@code X-Forwarded-Method} and {@code X-Forwarded-Uri}. A 2xx lets the
 * request in. Any other response goes to the client, and if there is none the client gets 503.
 * Immutable.
 */
public final class ForwardAuth implements Filter {
  private static final Logger LOG = LoggerFactory.getLogger(ForwardAuth.class);
  private static final int LARGEST_RESPONSE = 256 * 1024;

  /** The headers that speak of the request's body, or that would make the answer a partial one. */
  private static final Pattern NOT_FOR_SERVICE =
      Pattern.compile(
          "(?i)content-.*|if-.*|range|expect|trailer|accept-encoding|proxy-authorization|x.original.(uri|url|method)");

  private static final Pattern CREDENTIALS = Pattern.compile("(?i)authorization|cookie");

  private final Backend backend;
  private final String path;
  private final List<AsciiString> copied;

  private ForwardAuth(Builder builder, Backend backend) {
    this.backend = backend;
    path = builder.path;
    copied = builder.copied;
  }

  /** Starts from the default settings. */
  public static Builder builder() {
    return new Builder();
  }

  @Override
  public void apply(Exchange exchange) {
    // The service may need the client's own credentials, even if it is going to replace them.
    copied.stream()
        .filter(name -> !CREDENTIALS.matcher(name).matches())
        .forEach(exchange.headers()::remove);
    exchange.waitFor(
        exchange.call(backend, question(exchange), LARGEST_RESPONSE).handle(this::unlessFailed),
        answer ->
            answer.ifPresentOrElse(
                response -> follow(response, exchange),
                () ->
                    exchange.refuse(
                        HttpResponseStatus.SERVICE_UNAVAILABLE,
                        "the authorization service gave no answer")));
  }

  private FullHttpRequest question(Exchange exchange) {
    HttpHeaders headers = exchange.headers().copy();
    Headers.removeIf(headers, name -> NOT_FOR_SERVICE.matcher(name).matches());
    headers
        .set("x-forwarded-method", exchange.method().name())
        .set("x-forwarded-uri", exchange.target())
        .set("x-original-method", exchange.method().name())
        .set("x-original-uri", exchange.target());
    String host = headers.get(HttpHeaderNames.HOST);
    if (host != null && !headers.contains(Locations.FORWARDED_HOST)) {
      headers.set(Locations.FORWARDED_HOST, host);
    }
    return new DefaultFullHttpRequest(
        HttpVersion.HTTP_1_1,
        HttpMethod.GET,
        path,
        Unpooled.EMPTY_BUFFER,
        headers,
        EmptyHttpHeaders.INSTANCE);
  }

  private Optional<FullHttpResponse> unlessFailed(
      @Nullable FullHttpResponse response, @Nullable Throwable failure) {
    if (failure != null) {
      LOG.debug("Pool {} gave no answer: {}", backend.pool().name(), Text.of(failure));
    }
    return Optional.ofNullable(response);
  }

  private void follow(FullHttpResponse response, Exchange exchange) {
    if (response.status().codeClass() != HttpStatusClass.SUCCESS) {
      ReservedHeaders.removeProxyChallenge(response.headers());
      exchange.respond(response);
      return;
    }
    for (AsciiString name : copied) {
      exchange.headers().remove(name);
      response.headers().getAll(name).forEach(value -> exchange.headers().add(name, value));
    }
  }

  /** Collects the settings. Not thread-safe. */
  public static final class Builder {
    private String path = "/";
    private List<AsciiString> copied = List.of();

    private Builder() {}

    /** What to ask the service for. Default: {@code /}. */
    public Builder path(String target) {
      path = HttpSyntax.target("the path", target);
      return this;
    }

    /**
     * The headers to copy from the service's 2xx into the request. The client's own are removed,
     * also if the service sends none.
     */
    public Builder copyHeaders(Collection<String> names) {
      copied = names.stream().map(HeaderChanges::changeable).distinct().toList();
      return this;
    }

    /** Makes a filter that asks this backend, which it never closes. */
    public ForwardAuth build(Backend backend) {
      return new ForwardAuth(this, requireNonNull(backend));
    }
  }
}
