package io.evenkeel.embedding.client;

import io.evenkeel.core.call.Invoker;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;

/**
 * The JDK's HTTP client, balanced over a pool. Reads are retried, and hedged if the pool says so.
 */
public final class BalancedHttpClient {
  private static final Set<String> READS = Set.of("GET", "HEAD");

  private final HttpClient http;
  private final UpstreamPool pool;
  private final Invoker<HttpResponse<?>> invoker;

  /** The scheduler times the hedges, and the waits in the pool's queue. */
  public BalancedHttpClient(
      HttpClient http, UpstreamPool pool, ScheduledExecutorService scheduler) {
    this.http = http;
    this.pool = pool;
    this.invoker =
        Invoker.<HttpResponse<?>>builder(pool)
            .classify(response -> Outcome.ofHttpStatus(response.statusCode()))
            .scheduler(scheduler)
            .build();
  }

  /** The request's host is only a name for the service: a member's address takes its place. */
  public HttpResponse<String> send(HttpRequest request) throws IOException, InterruptedException {
    return invokerFor(request)
        .call(lease -> http.send(aim(request, lease), BodyHandlers.ofString()));
  }

  /** As {@link #send}. Only this form is hedged, since its attempts need no thread each. */
  public CompletableFuture<HttpResponse<String>> sendAsync(HttpRequest request) {
    return invokerFor(request)
        .callAsync(lease -> http.sendAsync(aim(request, lease), BodyHandlers.ofString()));
  }

  private Invoker<HttpResponse<?>> invokerFor(HttpRequest request) {
    return READS.contains(request.method()) ? invoker.idempotent() : invoker;
  }

  private HttpRequest aim(HttpRequest request, Lease lease) {
    Upstream upstream = lease.upstream();
    // In a URI, unix:/path would be the host "unix", and a name with an underscore none.
    if (!(upstream.address() instanceof InetSocketAddress)
        || URI.create("//" + upstream.authority()).getHost() == null) {
      throw new IllegalArgumentException(
          "pool " + pool.name() + ": " + upstream + " cannot be the host of a URI");
    }
    URI uri = request.uri();
    String target = uri.getRawPath() + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery());
    URI member = URI.create(uri.getScheme() + "://" + upstream.authority() + target);
    return HttpRequest.newBuilder(request, (name, value) -> true).uri(member).build();
  }
}
