package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.core.health.Ejection;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.RetryPolicy;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Wire;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RetryPolicyTest extends ProxyTest {
  private static final String BUSY = head("HTTP/1.1 503 Busy", "Content-Length: 4") + "busy";

  private final Origin spare = rig.origin().answering(request -> ok("spare" + request.body));
  private final RetryPolicy.Builder retry = RetryPolicy.builder();

  private Wire startWith(Upstream... upstreams) {
    backend.retry(retry.build());
    return start(rig.pool(pool -> pool.ejection(Ejection.off()), upstreams));
  }

  @Test
  void aStatusIsRetriedOnlyIfAskedForIdempotentAndSomewhereElse() {
    origin.answering(request -> BUSY);
    assertThat(startWith(origin.upstream(), spare.upstream()).ask("GET /").body).isEqualTo("busy");
    retry.statuses(status -> status == 503);
    assertThat(startWith(origin.upstream()).ask("GET /").body).isEqualTo("busy");
    Wire client = startWith(origin.upstream(), spare.upstream());
    assertThat(client.ask("POST /").body).isEqualTo("busy");
    assertThat(client.send(request("PUT /", "Content-Length: 1") + "!").message().body)
        .isEqualTo("spare!");
    eventually(() -> assertThat(rig.outcomes()).endsWith(Outcome.UNAVAILABLE, Outcome.SUCCESS));
  }

  @Test
  void anOutageCannotMultiplyTheLoad() {
    origin.answering(request -> BUSY);
    spare.answering(request -> BUSY);
    retry.statuses(status -> status == 503);
    Wire client = startWith(origin.upstream(), spare.upstream());
    assertThat(Stream.generate(() -> client.ask("GET /").body).limit(150)).containsOnly("busy");
    assertThat(spare.requests.size()).isBetween(20 + 28, 20 + 30);
  }

  @Test
  void aTimeoutIsRetriedIfAskedFor() {
    retry.onTimeout(true);
    backend.responseTimeout(ofMillis(500));
    assertThat(startWith(origin.upstream(), spare.upstream()).ask("GET /").body).isEqualTo("spare");
    rig.expectOutcomes(Outcome.TIMEOUT, Outcome.SUCCESS);
  }

  @Test
  void theDeadlineEndsAWaitAndCutsAResponse() {
    retry.deadline(ofMillis(500));
    Wire client = startWith(origin.upstream()).send(request("GET /"));
    arrival();
    assertOwnAnswer(client.message(), 504, "http_response_timeout");
    client.send(request("GET /"));
    arrival().send(head("HTTP/1.1 200 OK", CHUNKED));
    assertThatThrownBy(client::message).isInstanceOf(Wire.Cut.class);
    rig.expectOutcomes(Outcome.TIMEOUT, Outcome.CANCELLED);
  }

  @Test
  void aRequestThatSpentHalfItsDeadlineInTheQueueIsShed() {
    backend.retry(retry.deadline(ofMillis(100)).build());
    UpstreamPool pool =
        rig.pool(it -> it.maxInFlight(1).queueTimeout(ofHours(1)), origin.upstream());
    try (Lease occupied = pool.tryAcquire().orElseThrow()) {
      assertOwnAnswer(start(pool).ask("GET /"), 503, "connection_limit_reached");
    }
  }
}
