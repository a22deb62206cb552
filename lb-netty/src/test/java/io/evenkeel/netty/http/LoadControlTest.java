package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.health.HealthCheck;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.LoadReport;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.connection.RetryPolicy;
import io.evenkeel.netty.health.HttpProbe;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Load reports, priorities and deadlines, as they pass between HTTP and the pool. */
class LoadControlTest extends ProxyTest {
  private static final String REPORT = "Endpoint-Load-Metrics: TEXT cpu_utilization=0.25";

  private static double reported(UpstreamPool pool) {
    return pool.members()
        .get(0)
        .report(LoadReport.KEY)
        .orElseThrow()
        .value()
        .utilization()
        .orElseThrow();
  }

  @ParameterizedTest
  @ValueSource(strings = {"200 OK", "503 Busy"})
  void aReportInTheHeadReachesThePoolAndNotTheClient(String status) {
    origin.answering(request -> head("HTTP/1.1 " + status, REPORT, "Content-Length: 0"));
    UpstreamPool pool = rig.pool(origin.upstream());
    assertThat(start(pool).ask("GET /").toString()).doesNotContainIgnoringCase("load-metrics");
    assertThat(reported(pool)).isEqualTo(0.25);
  }

  @Test
  void soDoesOneInGrpcsTrailers() {
    backend.dialer(Dialer.builder().http2(true).build());
    UpstreamPool pool = rig.pool(origin.upstream());
    Wire client = start(pool).send(request("GET /", "TE: trailers", "Connection: close"));
    H2Wire far = H2Wire.server(origin.accept());
    int stream = far.skipTo(H2Wire.HEADERS).stream();
    far.headers(stream, false, ":status: 200");
    far.headers(stream, true, "grpc-status: 0", "endpoint-load-metrics-bin: CZqZmZmZmbk/");

    assertThat(client.rest()).contains("grpc-status").doesNotContain("load-metrics");
    assertThat(reported(pool)).isEqualTo(0.1);
  }

  @Test
  void soDoesOneInAProbesResponse() {
    origin.answering(request -> head("HTTP/1.1 200 OK", REPORT, "Content-Length: 0"));
    HealthCheck probes = HealthCheck.of(HttpProbe.builder().path("/").build(rig.group()));
    UpstreamPool pool = rig.pool(it -> it.healthCheck(probes), origin.upstream());
    pool.ready().toCompletableFuture().join();
    assertThat(reported(pool)).isEqualTo(0.25);
  }

  @Test
  void aLowRoutesRequestIsShedForAHighOnesAndToldWhenToRetry() {
    UpstreamPool pool = rig.pool(it -> it.maxInFlight(1).queueSize(1), origin.upstream());
    settings.route(Route.builder().pathPrefix("/high").priority(1).to(pool));
    Lease held = pool.tryAcquire().orElseThrow();
    Wire low = start(pool).send(request("GET /low"));
    Waits.eventually(() -> assertThat(pool.explainLoad().queued()).isEqualTo(1));
    Wire high = rig.connect(port).send(request("GET /high"));

    Message shed = low.message();
    assertOwnAnswer(shed, 503, "connection_limit_reached");
    assertThat(shed.get("retry-after")).isEqualTo("1");
    held.close();
    arrival().send(ok("served"));
    assertThat(high.message().body).isEqualTo("served");
  }

  @Test
  void aRequestThatCouldNotMeetItsDeadlineDoesNotWait() {
    AtomicLong clock = new AtomicLong();
    UpstreamPool pool =
        rig.pool(
            it -> it.maxInFlight(1).queueTimeout(ofHours(1)).clock(clock::get), origin.upstream());
    Lease earlier = pool.tryAcquire().orElseThrow();
    clock.set(ofHours(2).toNanos());
    earlier.complete(Outcome.SUCCESS);
    backend.retry(RetryPolicy.builder().deadline(ofHours(1)).build());

    Lease held = pool.tryAcquire().orElseThrow();
    assertOwnAnswer(start(pool).ask("GET /"), 503, "connection_limit_reached");
    held.close();
  }
}
