package io.evenkeel.spring;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpConnectTimeoutException;
import java.time.Duration;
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
  private final Duration readTimeout;

  /** The timeout is that of the client's request factory, which enforces it. */
  BalancingInterceptor(UpstreamPool pool, Duration readTimeout) {
    this.pool = pool;
    this.readTimeout = readTimeout;
    pool.members().forEach(member -> authorityOf(member.upstream()));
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
  private ClientHttpResponse send(
      Lease lease, HttpRequest request, byte[] body, ClientHttpRequestExecution execution)
      throws IOException {
    try {
      long deadline = System.nanoTime() + readTimeout.toNanos();
      return new LeasedResponse(
          execution.execute(to(lease.upstream(), request), body), lease, deadline);
    } catch (ConnectException | HttpConnectTimeoutException unreached) {
      lease.complete(LeasedResponse.outcomeOf(unreached));
      throw unreached;
    } catch (IOException failure) {
      lease.connected(); // so the request may be what broke it
      lease.complete(LeasedResponse.outcomeOf(failure));
      throw failure;
    } catch (RuntimeException | Error ours) {
      lease.close();
      throw ours;
    }
  }

  /** In a URI, {@code unix:/path} would be the host "unix", and a name with an underscore none. */
  private String authorityOf(Upstream upstream) {
    if (!(upstream.address() instanceof InetSocketAddress)
        || URI.create("//" + upstream.authority()).getHost() == null) {
      throw new IllegalArgumentException(
          "pool " + pool.name() + ": " + upstream + " cannot be the host of a URI");
    }
    return upstream.authority();
  }

  private HttpRequest to(Upstream upstream, HttpRequest request) {
    URI named = request.getURI();
    // The raw parts, so that nothing is encoded a second time.
    String query = named.getRawQuery() == null ? "" : "?" + named.getRawQuery();
    URI chosen =
        URI.create(named.getScheme() + "://" + authorityOf(upstream) + named.getRawPath() + query);
    return new HttpRequestWrapper(request) {
      @Override
      public URI getURI() {
        return chosen;
      }
    };
  }
}
