package io.evenkeel.netty.health;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.health.HealthChecker;
import io.evenkeel.core.health.Probe;
import io.evenkeel.core.health.ProbeResult;
import io.evenkeel.core.internal.Checks;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.netty.channel.EventLoopGroup;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import java.util.concurrent.CompletionStage;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Passes an upstream that responds to an HTTP request as expected.
 *
 * <pre>{@code
 * HealthChecker probe = HttpProbe.builder().path("/health").bodyContains("UP").build(group);
 * }</pre>
 *
 * <p>Immutable, and usable from any thread.
 */
public final class HttpProbe implements HealthChecker {
  private final ProbeConnections connections;
  private final HttpMethod method;
  private final String path;
  private final @Nullable String host;
  private final IntPredicate statuses;
  private final String bodyText;
  private final HttpHeaders headers;

  private HttpProbe(Builder builder, EventLoopGroup group) {
    connections = new ProbeConnections(requireNonNull(group), builder.dialer, builder.port);
    method = builder.method;
    path = builder.path;
    host = builder.host;
    statuses = builder.statuses;
    bodyText = builder.bodyText;
    headers = builder.headers.copy();
  }

  /** Starts from the default settings. */
  public static Builder builder() {
    return new Builder();
  }

  @Override
  public CompletionStage<ProbeResult> check(Probe probe) {
    return connections.run(
        probe,
        (connection, result) ->
            new HttpProbeCall(statuses, bodyText, result).send(connection, request(), new byte[0]));
  }

  private HttpRequest request() {
    HttpRequest request = new DefaultHttpRequest(HttpVersion.HTTP_1_1, method, path);
    request.headers().add(headers).set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE);
    if (host != null) {
      request.headers().set(HttpHeaderNames.HOST, host);
    }
    if (method.equals(HttpMethod.POST) || method.equals(HttpMethod.PUT)) {
      HttpUtil.setContentLength(request, 0);
    }
    return request;
  }

  /** Collects the settings. Not thread-safe. */
  public static final class Builder {

    private static final Pattern RESERVED =
        Pattern.compile("(?i)host|connection|content-length|transfer-encoding|upgrade");

    private final HttpHeaders headers = new DefaultHttpHeaders();
    private Dialer dialer = Dialer.builder().build();
    private int port = ProbeConnections.SAME_PORT;
    private HttpMethod method = HttpMethod.GET;
    private String path = "/";
    private @Nullable String host;
    private IntPredicate statuses = status -> status >= 200 && status < 400;
    private String bodyText = "";

    private Builder() {}

    /** How to connect. Default: a dialer with its default settings. */
    public Builder dialer(Dialer dialer) {
      this.dialer = requireNonNull(dialer);
      return this;
    }

    /** The port to probe. Default: the upstream's own. */
    public Builder port(int port) {
      this.port = Checks.between("port", 1, 65535, port);
      return this;
    }

    /** The request's method. Default {@code GET}. */
    public Builder method(String method) {
      this.method = HttpSyntax.method(method);
      return checkBody();
    }

    /** The request's path, with a query if need be. Default {@code /}. */
    public Builder path(String path) {
      this.path = HttpSyntax.target("path", path);
      return this;
    }

    /**
     * The request's {@code Host}. Default: the name that TLS asks for, or else the address probed.
     */
    public Builder host(String host) {
      this.host = HttpSyntax.host(host);
      return this;
    }

    /** Adds a header to the request. For {@code Host}, use {@link #host}. */
    public Builder header(String name, String value) {
      if (RESERVED.matcher(HttpSyntax.token("a header's name", name)).matches()) {
        throw new IllegalArgumentException("the probe sets " + name + " itself");
      }
      headers.add(name, HttpSyntax.headerValue(value));
      return this;
    }

    /** Which statuses pass. Default: 200 to 399. Redirects are not followed. */
    public Builder statuses(IntPredicate statuses) {
      this.statuses = requireNonNull(statuses);
      return this;
    }

    /**
     * Text that the first 64 KiB of the body must hold, in UTF-8. Default: the body is not read.
     */
    public Builder bodyContains(String text) {
      bodyText = Checks.notBlank("the body text", text);
      return checkBody();
    }

    private Builder checkBody() {
      if (method.equals(HttpMethod.HEAD) && !bodyText.isEmpty()) {
        throw new IllegalArgumentException("a response to HEAD has no body to look for text in");
      }
      return this;
    }

    /** A probe that connects on the group's loops. It never shuts the group down. */
    public HttpProbe build(EventLoopGroup group) {
      return new HttpProbe(this, group);
    }
  }
}
