package io.evenkeel.embedding.client;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpTimeoutException;

/** Sends each request to the pool's choice, and to another if that one cannot be reached. */
public record BalancedHttpClient(HttpClient http, UpstreamPool pool) {

  /** The request's host is only a name for the service: a member's address takes its place. */
  public HttpResponse<String> send(HttpRequest request) throws IOException, InterruptedException {
    IOException unreachable = new IOException("no upstream is available in " + pool.name());
    LeaseRequest wanted = LeaseRequest.any();
    while (true) {
      try (Lease lease = pool.tryAcquire(wanted).orElseThrow(() -> unreachable)) {
        try {
          HttpResponse<String> response = http.send(aim(request, lease), BodyHandlers.ofString());
          lease.complete(outcomeOf(response.statusCode()));
          return response;
        } catch (ConnectException | HttpConnectTimeoutException nothingWasSent) {
          lease.complete(Outcome.FAILURE);
          unreachable.addSuppressed(nothingWasSent);
          wanted = wanted.avoiding(lease.upstream());
        } catch (IOException broken) {
          lease.connected(); // so the request may be what broke it
          lease.complete(
              broken instanceof HttpTimeoutException ? Outcome.TIMEOUT : Outcome.FAILURE);
          throw broken;
        }
      }
    }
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

  private static Outcome outcomeOf(int status) {
    return switch (status) {
      case 502, 503, 504 -> Outcome.UNAVAILABLE;
      default -> status >= 500 ? Outcome.ERROR : Outcome.SUCCESS;
    };
  }
}
