package io.evenkeel.jdk;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.evenkeel.core.call.Invoker;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.NoUpstreamException;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.LoadReport;
import io.evenkeel.core.upstream.Outcome;
import java.io.IOException;
import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/**
 * An {@link HttpClient} that sends the requests for one service to the members of a pool.
 *
 * <pre>{@code
 * HttpClient http = BalancedHttpClient.of(HttpClient.newHttpClient(), orders);
 * http.send(HttpRequest.newBuilder(URI.create("http://orders/7")).build(), BodyHandlers.ofString());
 * }</pre>
 *
 * <p>A request that could not connect goes to another member. An idempotent one without a body is
 * also retried as an {@link Invoker} retries, and hedged if the pool says so. A request counts as
 * load until its response's head has come. Requests for other hosts, and WebSockets, go to the
 * wrapped client as they are. Thread-safe.
 */
public final class BalancedHttpClient extends HttpClient {
  private static final Set<String> IDEMPOTENT =
      Set.of("GET", "HEAD", "PUT", "DELETE", "OPTIONS", "TRACE");

  private final HttpClient plain;
  private final HttpClient direct;
  private final String service;
  private final Invoker<HttpResponse<Flow.Publisher<List<ByteBuffer>>>> invoker;

  /** Made for the first HTTPS request, since it has a thread of its own. */
  private @Nullable HttpClient secure;

  private BalancedHttpClient(HttpClient plain, String service, UpstreamPool pool) {
    if (!service.matches("[A-Za-z0-9.-]+") || URI.create("//" + service).getHost() == null) {
      throw new IllegalArgumentException(
          "no URI can have the host \""
              + service.replaceAll("\\p{Cntrl}", "?")
              + "\"; give the service a host name");
    }
    this.plain = requireNonNull(plain);
    this.direct = Members.withoutRedirects(plain);
    this.service = service;
    this.invoker =
        Invoker.<HttpResponse<Flow.Publisher<List<ByteBuffer>>>>builder(pool)
            .classify(head -> Outcome.ofHttpStatus(head.statusCode()))
            .onDiscard(ChosenResponse::discard)
            .scheduler(Threads.TIMERS)
            .build();
  }

  /**
   * Balances the requests whose host is the pool's name. It never closes the client or the pool.
   */
  public static HttpClient of(HttpClient client, UpstreamPool pool) {
    return of(client, pool.name(), pool);
  }

  /**
   * Balances the requests for this host. Over HTTPS, a member that is given by its IP address is
   * asked for this name, and verified against it.
   */
  public static HttpClient of(HttpClient client, String host, UpstreamPool pool) {
    return new BalancedHttpClient(client, host, pool);
  }

  @Override
  public <T> HttpResponse<T> send(HttpRequest request, BodyHandler<T> handler)
      throws IOException, InterruptedException {
    if (!isForService(request)) {
      return plain.send(request, handler);
    }
    CompletableFuture<HttpResponse<T>> response = sendAsync(request, handler);
    try {
      return response.get();
    } catch (ExecutionException wrapped) {
      if (wrapped.getCause() instanceof RuntimeException callers) {
        throw callers;
      }
      throw wrapped.getCause() instanceof IOException failure
          ? failure
          : new IOException(wrapped.getCause());
    } finally {
      response.cancel(true);
    }
  }

  @Override
  public <T> CompletableFuture<HttpResponse<T>> sendAsync(
      HttpRequest request, BodyHandler<T> handler) {
    if (!isForService(request)) {
      return plain.sendAsync(request, handler);
    }
    CompletableFuture<HttpResponse<T>> result = new ResponseFuture<>();
    follow(request, handler, result, Redirects.MOST)
        .whenComplete(
            (response, wrapped) -> {
              if (wrapped == null) {
                result.complete(response);
              } else {
                Throwable failure = requireNonNullElse(wrapped.getCause(), wrapped);
                result.completeExceptionally(
                    failure instanceof NoUpstreamException
                        ? new IOException(failure.getMessage(), failure)
                        : failure);
              }
            });
    return result;
  }

  /** A service's members push nothing. */
  @Override
  public <T> CompletableFuture<HttpResponse<T>> sendAsync(
      HttpRequest request, BodyHandler<T> handler, HttpResponse.PushPromiseHandler<T> pushes) {
    return isForService(request)
        ? sendAsync(request, handler)
        : plain.sendAsync(request, handler, pushes);
  }

  private <T> CompletableFuture<HttpResponse<T>> follow(
      HttpRequest request, BodyHandler<T> handler, CompletableFuture<?> caller, int redirectsLeft) {
    var chosen =
        isForService(request)
            ? balance(request)
            : direct.sendAsync(request, HttpResponse.BodyHandlers.ofPublisher());
    caller.whenComplete((response, failure) -> chosen.cancel(true));
    return chosen.thenCompose(
        head -> {
          Optional<HttpRequest> next =
              redirectsLeft == 0
                  ? Optional.empty()
                  : Redirects.next(request, head, plain.followRedirects());
          if (next.isEmpty()) {
            return read(head, request, handler, caller);
          }
          ChosenResponse.discard(head);
          return follow(next.get(), handler, caller, redirectsLeft - 1);
        });
  }

  private CompletableFuture<HttpResponse<Flow.Publisher<List<ByteBuffer>>>> balance(
      HttpRequest request) {
    boolean repeatable =
        IDEMPOTENT.contains(request.method())
            && request.bodyPublisher().map(body -> body.contentLength() == 0).orElse(true);
    return (repeatable ? invoker.idempotent() : invoker)
        .callAsync(lease -> attempt(request, lease));
  }

  private static <T> CompletableFuture<HttpResponse<T>> read(
      HttpResponse<Flow.Publisher<List<ByteBuffer>>> head,
      HttpRequest request,
      BodyHandler<T> handler,
      CompletableFuture<?> caller) {
    try {
      return ChosenResponse.read(head, request, handler, caller);
    } catch (RuntimeException handlersFailure) {
      ChosenResponse.discard(head);
      throw handlersFailure;
    }
  }

  private boolean isForService(HttpRequest request) {
    return service.equalsIgnoreCase(request.uri().getHost());
  }

  private CompletableFuture<HttpResponse<Flow.Publisher<List<ByteBuffer>>>> attempt(
      HttpRequest request, Lease lease) {
    HttpRequest aimed =
        HttpRequest.newBuilder(request, (name, value) -> true)
            .uri(Members.uriAt(lease.upstream(), request.uri()))
            .build();
    return (request.uri().getScheme().equalsIgnoreCase("https") ? secure() : direct)
        .sendAsync(
            aimed,
            info -> {
              info.headers()
                  .firstValue(LoadReport.HEADER)
                  .flatMap(LoadReport::parse)
                  .ifPresent(load -> lease.report(LoadReport.KEY, load));
              return HttpResponse.BodySubscribers.ofPublisher();
            });
  }

  private synchronized HttpClient secure() {
    secure = secure == null ? Members.verifying(service, plain) : secure;
    return secure;
  }

  @Override
  public WebSocket.Builder newWebSocketBuilder() {
    return plain.newWebSocketBuilder();
  }

  @Override
  public Optional<CookieHandler> cookieHandler() {
    return plain.cookieHandler();
  }

  @Override
  public Optional<Duration> connectTimeout() {
    return plain.connectTimeout();
  }

  @Override
  public Redirect followRedirects() {
    return plain.followRedirects();
  }

  @Override
  public Optional<ProxySelector> proxy() {
    return plain.proxy();
  }

  @Override
  public SSLContext sslContext() {
    return plain.sslContext();
  }

  @Override
  public SSLParameters sslParameters() {
    return plain.sslParameters();
  }

  @Override
  public Optional<Authenticator> authenticator() {
    return plain.authenticator();
  }

  @Override
  public Version version() {
    return plain.version();
  }

  @Override
  public Optional<Executor> executor() {
    return plain.executor();
  }
}
