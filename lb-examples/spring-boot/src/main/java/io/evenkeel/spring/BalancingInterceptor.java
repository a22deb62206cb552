package io.evenkeel.spring;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpConnectTimeoutException;
import org.springframework.http.HttpRequest;
import org.springframework.http.client.ClientHttpRequestExecution;
import org.springframework.http.client.ClientHttpRequestInterceptor;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.http.client.support.HttpRequestWrapper;

/**
 * Sends each request to a member of one pool. Only a request that could not connect is sent to
 * another, since no upstream can have acted on it. Thread-safe.
 */
final class BalancingInterceptor implements ClientHttpRequestInterceptor {
  private static final int ATTEMPTS = 3;

  private final UpstreamPool pool;

  BalancingInterceptor(UpstreamPool pool) {
    this.pool = pool;
  }

  @Override
  public ClientHttpResponse intercept(
      HttpRequest request, byte[] body, ClientHttpRequestExecution execution) throws IOException {
    LeaseRequest wanted = LeaseRequest.any();
    Lease lease =
        pool.tryAcquire(wanted)
            .orElseThrow(() -> new IOException("pool " + pool.name() + " has no usable upstream"));
    for (int attempt = 1; ; attempt++) {
      try {
        return send(lease, request, body, execution);
      } catch (ConnectException | HttpConnectTimeoutException unreached) {
        if (attempt == ATTEMPTS) {
          throw unreached;
        }
        wanted = wanted.avoiding(lease.upstream());
        lease = pool.tryAcquire(wanted).orElseThrow(() -> unreached);
      }
    }
  }

  /** Ends the lease, or hands it to the response. */
  private static ClientHttpResponse send(
      Lease lease, HttpRequest request, byte[] body, ClientHttpRequestExecution execution)
      throws IOException {
    try {
      return new LeasedResponse(execution.execute(to(lease.upstream(), request), body), lease);
    } catch (IOException failure) {
      lease.complete(LeasedResponse.outcomeOf(failure));
      throw failure;
    } catch (RuntimeException | Error ours) {
      lease.close();
      throw ours;
    }
  }

  private static HttpRequest to(Upstream upstream, HttpRequest request) {
    URI named = request.getURI();
    // The raw parts, so that nothing is encoded a second time.
    String query = named.getRawQuery() == null ? "" : "?" + named.getRawQuery();
    URI chosen =
        URI.create(named.getScheme() + "://" + upstream.authority() + named.getRawPath() + query);
    return new HttpRequestWrapper(request) {
      @Override
      public URI getURI() {
        return chosen;
      }
    };
  }
}
