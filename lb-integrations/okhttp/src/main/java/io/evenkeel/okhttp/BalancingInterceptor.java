package io.evenkeel.okhttp;

import io.evenkeel.core.call.Failures;
import io.evenkeel.core.call.Invoker;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.NoUpstreamException;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.LoadReport;
import io.evenkeel.core.upstream.Outcome;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import okhttp3.Dns;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/**
 * Sends the calls for one service to the members of a pool.
 *
 * <pre>{@code
 * OkHttpClient http = new OkHttpClient.Builder().addInterceptor(BalancingInterceptor.of(orders)).build();
 * }</pre>
 *
 * <p>The URL keeps the service's name, so TLS, cookies and {@code Host} all see that. A call that
 * could not connect goes to another member, and an idempotent one is retried as an {@link Invoker}
 * retries. A call counts as load until its response's head has come. Calls for other hosts pass
 * unchanged. Thread-safe.
 */
public final class BalancingInterceptor implements Interceptor {
  private static final Set<String> IDEMPOTENT =
      Set.of("GET", "HEAD", "PUT", "DELETE", "OPTIONS", "TRACE");

  private static final int MOST_REDIRECTS = 20;

  private final String service;
  private final Invoker<Response> invoker;

  /**
   * Holds a failure that says less of the member than it seems to. It is no cause, which would be
   * read.
   */
  private static final class Judged extends IOException {
    final IOException failure;
    final Outcome outcome;

    Judged(IOException failure, Outcome outcome) {
      this.failure = failure;
      this.outcome = outcome;
    }
  }

  /** It is a value, because OkHttp shares connections among calls whose resolvers are equal. */
  private record MemberDns(String service, String memberHost, Dns usual) implements Dns {
    @Override
    public List<InetAddress> lookup(String host) throws UnknownHostException {
      return usual.lookup(host.equals(service) ? memberHost : host);
    }
  }

  private BalancingInterceptor(String host, UpstreamPool pool) {
    this.service = new HttpUrl.Builder().scheme("http").host(host).build().host();
    this.invoker =
        Invoker.<Response>builder(pool)
            .classify(response -> Outcome.ofHttpStatus(response.code()))
            .classifyFailures(
                failure ->
                    failure instanceof Judged judged ? judged.outcome : Failures.outcomeOf(failure))
            .onDiscard(Response::close)
            .build();
  }

  /** Balances the calls whose host is the pool's name. It never closes the pool. */
  public static Interceptor of(UpstreamPool pool) {
    return of(pool.name(), pool);
  }

  /** Balances the calls for this host. Add it with {@code addInterceptor}. */
  public static Interceptor of(String host, UpstreamPool pool) {
    return new BalancingInterceptor(host, pool);
  }

  @Override
  public Response intercept(Chain chain) throws IOException {
    Request request = chain.request();
    if (!request.url().host().equals(service)) {
      return chain.proceed(request);
    }
    Progress progress = new Progress();
    chain.call().addEventListener(progress);
    for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      try {
        return balance(chain, request, progress);
      } catch (Progress.Redirected redirected) {
        request = withCredentials(redirected.next, request);
      } finally {
        progress.end();
      }
    }
    throw new ProtocolException("too many redirects within " + service);
  }

  /** OkHttp has dropped them because the port differs, which here is only the member's. */
  private static Request withCredentials(Request next, Request before) {
    String credentials = before.header("Authorization");
    return credentials == null || next.isHttps() != before.isHttps()
        ? next
        : next.newBuilder().header("Authorization", credentials).build();
  }

  private Response balance(Chain chain, Request request, Progress progress) throws IOException {
    RequestBody body = request.body();
    boolean repeatable =
        IDEMPOTENT.contains(request.method()) && (body == null || !body.isOneShot());
    try {
      return (repeatable ? invoker.idempotent() : invoker)
          .call(lease -> attempt(chain, request, lease, progress));
    } catch (Judged judged) {
      throw judged.failure;
    } catch (NoUpstreamException none) {
      throw new IOException(none.getMessage(), none);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for a member of " + service);
    }
  }

  private Response attempt(Chain chain, Request named, Lease lease, Progress progress)
      throws IOException {
    if (!(lease.upstream().address() instanceof InetSocketAddress member)) {
      throw new ConnectException(lease.upstream() + " has no TCP address");
    }

    Request aimed =
        named.newBuilder().url(named.url().newBuilder().port(member.getPort()).build()).build();
    progress.begin(aimed.url());
    Response response;
    try {
      response =
          chain
              .withDns(new MemberDns(service, member.getHostString(), chain.getDns()))
              .proceed(aimed);
    } catch (IOException failure) {
      if (progress.wasAnswered()
          || chain.call().isCanceled()
          || Thread.currentThread().isInterrupted()) {
        throw new Judged(failure, Outcome.CANCELLED);
      }
      throw progress.wasSent() ? new Judged(failure, Failures.outcomeOf(failure)) : failure;
    }
    Optional.ofNullable(response.header(LoadReport.HEADER))
        .flatMap(LoadReport::parse)
        .ifPresent(load -> lease.report(LoadReport.KEY, load));
    return response;
  }
}
