package io.evenkeel.jdk;

import io.evenkeel.core.health.HealthChecker;
import io.evenkeel.core.health.Probe;
import io.evenkeel.core.health.ProbeResult;
import io.evenkeel.core.upstream.LoadReport;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;

/**
 * Health checks for an application without Netty.
 *
 * <pre>{@code
 * UpstreamPool.builder("orders").scheduler(timers)
 *     .healthCheck(HealthCheck.of(Probes.http(http, URI.create("http://orders/health"))))
 * }</pre>
 *
 * <p>The checkers are thread-safe.
 */
public final class Probes {
  private Probes() {}

  /**
   * Passes if a TCP connection can be made. Each probe blocks a daemon thread while it connects.
   */
  public static HealthChecker tcp() {
    return probe -> CompletableFuture.supplyAsync(() -> connect(probe), Threads.BLOCKING);
  }

  private static ProbeResult connect(Probe probe) {
    if (!(probe.target().address() instanceof InetSocketAddress address)) {
      return ProbeResult.unhealthy("it has no TCP address");
    }
    try (Socket socket = new Socket(java.net.Proxy.NO_PROXY)) {
      int millis = (int) Math.max(1, Math.min(Integer.MAX_VALUE, probe.timeout().toMillis()));
      socket.connect(new InetSocketAddress(address.getHostString(), address.getPort()), millis);
      return ProbeResult.healthy();
    } catch (IOException failure) {
      return ProbeResult.unhealthy(failure.toString());
    }
  }

  /**
   * Passes if a GET of this URI gives a status from 200 to 399. Each member's address takes the
   * place of the URI's host and port, and over HTTPS that host is the name to verify. The body is
   * not read.
   */
  public static HealthChecker http(HttpClient client, URI uri) {
    HttpRequest.newBuilder(uri); // which refuses a URI that it could not send
    HttpClient chosen =
        uri.getScheme().equalsIgnoreCase("https")
            ? Members.verifying(uri.getHost(), client)
            : Members.withoutRedirects(client);
    return probe -> {
      HttpRequest request =
          HttpRequest.newBuilder(Members.uriAt(probe.target(), uri))
              .timeout(probe.timeout())
              .build();
      return chosen.sendAsync(request, BodyHandlers.ofPublisher()).thenApply(Probes::judge);
    };
  }

  private static ProbeResult judge(HttpResponse<Flow.Publisher<List<ByteBuffer>>> response) {
    ChosenResponse.discard(response);
    if (response.statusCode() >= 400) {
      return ProbeResult.unhealthy("status " + response.statusCode());
    }
    return response
        .headers()
        .firstValue(LoadReport.HEADER)
        .flatMap(LoadReport::parse)
        .map(ProbeResult::healthy)
        .orElse(ProbeResult.healthy());
  }
}
