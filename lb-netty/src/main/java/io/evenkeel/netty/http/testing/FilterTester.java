package io.evenkeel.netty.http.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.internal.Text;
import io.evenkeel.core.upstream.Key;
import io.evenkeel.netty.access.Access;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.http.Route;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.internal.message.Framing;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sends a request through filters, in a real proxy but without a socket.
 *
 * <pre>{@code
 * FilterResult result = FilterTester.of(myFilter).header("x-key", "wrong").send("GET", "/orders");
 * assertEquals(401, result.status());
 * assertTrue(result.forwarded().isEmpty());
 * }</pre>
 *
 * <p>Each {@link #send} starts one thread as the event loop, and ends it before it returns. Not
 * thread-safe.
 */
public final class FilterTester {
  private static final long PATIENCE_SECONDS = 30;

  private final List<Filter> filters;
  private final List<Filter> preparations = new ArrayList<>();
  private final HttpHeaders headers = new DefaultHttpHeaders();
  private byte[] body = {};
  private InetAddress client = InetAddress.getLoopbackAddress();
  private @Nullable String pathTemplate;
  private Function<FullHttpRequest, FullHttpResponse> upstream = answering(200, "text/plain", "");

  private FilterTester(List<Filter> filters) {
    this.filters = filters;
  }

  /** Starts a test of these filters, which run in order as a route's. */
  public static FilterTester of(Filter... filters) {
    return new FilterTester(List.of(filters));
  }

  /** Adds a header to the request. Its {@code Host} is {@code localhost} unless one is added. */
  public FilterTester header(String name, String value) {
    headers.add(name, HttpSyntax.headerValue(value));
    return this;
  }

  /** Sets the request's body. */
  public FilterTester body(byte[] bytes) {
    body = bytes.clone();
    return this;
  }

  /** Sets the request's body to this text in UTF-8. */
  public FilterTester body(String text) {
    return body(text.getBytes(UTF_8));
  }

  /** Sets the client's IP address. Default: loopback. */
  public FilterTester clientAddress(InetAddress address) {
    client = requireNonNull(address);
    return this;
  }

  /** Gives the route this path, so that the filters have its variables. Default: any path. */
  public FilterTester routePath(String template) {
    pathTemplate = requireNonNull(template);
    return this;
  }

  /** Attaches a value before the filters run, as an earlier filter would have. */
  public <T> FilterTester attribute(Key<T> key, T value) {
    preparations.add(exchange -> exchange.setAttribute(key, value));
    return this;
  }

  /** Sets the upstream's response. Default: an empty 200. */
  public FilterTester upstreamResponds(int status, String contentType, String text) {
    return upstream(answering(status, contentType, text));
  }

  /** Has the function stand in for the upstream. It returns a new response each time. */
  public FilterTester upstream(Function<FullHttpRequest, FullHttpResponse> server) {
    upstream = requireNonNull(server);
    return this;
  }

  private static Function<FullHttpRequest, FullHttpResponse> answering(
      int status, String type, String text) {
    return request -> {
      FullHttpResponse response =
          new DefaultFullHttpResponse(
              HttpVersion.HTTP_1_1,
              HttpResponseStatus.valueOf(status),
              Unpooled.wrappedBuffer(text.getBytes(UTF_8)));
      response.headers().set(HttpHeaderNames.CONTENT_TYPE, type);
      return response;
    };
  }

  /**
   * Sends the request, and waits until the exchange has ended and its callbacks have run.
   *
   * @throws IllegalStateException if the response is cut off, or takes over 30 s
   */
  public FilterResult send(String method, String target) {
    FullHttpRequest request =
        new DefaultFullHttpRequest(
            HttpVersion.HTTP_1_1,
            HttpSyntax.method(method),
            HttpSyntax.target("the target", target),
            Unpooled.wrappedBuffer(body));
    request.headers().add(headers);
    if (!headers.contains(HttpHeaderNames.HOST)) {
      request.headers().set(HttpHeaderNames.HOST, "localhost");
    }
    if (body.length > 0) {
      Framing.ofWhole(request).restore(request.headers());
    }
    AtomicReference<@Nullable FullHttpRequest> forwarded = new AtomicReference<>();
    CompletableFuture<Access> ended = new CompletableFuture<>();
    try (InMemoryNetwork network = new InMemoryNetwork();
        Backend backend =
            network.backendOf(
                arrived -> {
                  forwarded.set(arrived);
                  return upstream.apply(
                      arrived.replace(
                          Unpooled.wrappedBuffer(ByteBufUtil.getBytes(arrived.content()))));
                });
        HttpProxy proxy =
            HttpProxy.builder().route(routeTo(backend)).accessListener(ended::complete).build()) {
      return network
          .send(request, client, proxy)
          .thenCombine(
              ended, (response, access) -> new FilterResult(response, forwarded.get(), access))
          .orTimeout(PATIENCE_SECONDS, SECONDS)
          .join();
    } catch (CompletionException failure) {
      throw new IllegalStateException("no whole response came: " + Text.of(failure), failure);
    }
  }

  private Route routeTo(Backend backend) {
    Route.Builder route = Route.builder();
    if (pathTemplate != null) {
      route.path(pathTemplate);
    }
    preparations.forEach(route::filter);
    filters.forEach(route::filter);
    return route.to(backend);
  }
}
