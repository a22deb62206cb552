package io.evenkeel.okhttp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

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
import java.net.UnknownHostException;
import java.util.List;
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

  private final String service;
  private final Invoker<Response> invoker;

  /** Wraps the failure of a call that its caller gave up, for which no member is to blame. */
  private static final class GivenUp extends IOException {
    GivenUp(IOException failure) {
      super(failure);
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
                    failure instanceof GivenUp ? Outcome.CANCELLED : Failures.outcomeOf(failure))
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
    RequestBody body = request.body();
    boolean repeatable =
        IDEMPOTENT.contains(request.method()) && (body == null || !body.isOneShot());
    try {
      return (repeatable ? invoker.idempotent() : invoker).call(lease -> attempt(chain, lease));
    } catch (GivenUp givenUp) {
      throw (IOException) requireNonNull(givenUp.getCause());
    } catch (NoUpstreamException none) {
      throw new IOException(none.getMessage(), none);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for a member of " + service);
    }
  }

  private Response attempt(Chain chain, Lease lease) throws IOException {
    if (!(lease.upstream().address() instanceof InetSocketAddress member)) {
      throw new ConnectException(lease.upstream() + " has no TCP address");
    }
    Request named = chain.request();
    Request aimed =
        named.newBuilder().url(named.url().newBuilder().port(member.getPort()).build()).build();
    Response response;
    try {
      response =
          chain
              .withDns(new MemberDns(service, member.getHostString(), chain.getDns()))
              .proceed(aimed);
    } catch (IOException failure) {
      throw chain.call().isCanceled() || Thread.currentThread().isInterrupted()
          ? new GivenUp(failure)
          : failure;
    }
    LoadReport.parse(requireNonNullElse(response.header(LoadReport.HEADER), ""))
        .ifPresent(load -> lease.report(LoadReport.KEY, load));
    return response;
  }
}
