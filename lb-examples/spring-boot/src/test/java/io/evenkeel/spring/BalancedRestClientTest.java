package io.evenkeel.spring;

import static io.evenkeel.netty.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.core.metrics.PoolMetrics;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import io.evenkeel.netty.transport.Transport;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.web.client.ResourceAccessException;
import org.springframework.web.client.RestClient;

class BalancedRestClientTest {
  private final EventLoopGroup loops = Transport.best().newEventLoopGroup(1);
  private final MeterRegistry registry = new SimpleMeterRegistry();
  private final Origin first = Origin.on("127.0.0.1", 0);
  private final Origin second = Origin.on("127.0.0.1", 0);
  private Duration responseTimeout = Waits.PATIENCE;
  private UpstreamPool pool;
  private RestClient client;

  @AfterEach
  void close() throws IOException {
    try (first;
        second) {
      eventually(
          () ->
              assertThat(pool.members())
                  .allMatch(member -> member.inFlight() == 0, "has no lease open"));
    } finally {
      pool.close();
      loops.shutdownGracefully(0, 0, TimeUnit.SECONDS);
    }
  }

  private void balance(Origin... origins) {
    balance(Stream.of(origins).map(Origin::upstream).map(Upstream::authority).toList());
  }

  private void balance(List<String> upstreams) {
    EvenkeelProperties.Pool settings =
        new EvenkeelProperties.Pool(
            upstreams,
            EvenkeelProperties.Strategy.LEAST_CONNECTIONS,
            null,
            Waits.PATIENCE,
            Waits.PATIENCE,
            Waits.PATIENCE,
            responseTimeout);
    Pools pools = new Pools(Map.of("orders", settings), loops);
    pool = pools.backend("orders").pool();
    PoolMetrics.of(pool).bindTo(registry);
    client = pools.restClient("orders", RestClient.builder());
  }

  private String get() {
    return client.get().uri("/").retrieve().body(String.class);
  }

  private String post() {
    return client.post().uri("/").body("an order").retrieve().body(String.class);
  }

  private Map<String, Integer> outcomes() {
    return registry.get("evenkeel.pool.requests").functionCounters().stream()
        .filter(counter -> counter.count() > 0)
        .collect(
            Collectors.toMap(
                counter -> counter.getId().getTag("outcome"),
                (FunctionCounter counter) -> (int) counter.count()));
  }

  @Test
  void takesIdleMembersInTurn() {
    balance(first.answering("first"), second.answering("second"));

    assertThat(List.of(get(), get(), get(), get()))
        .containsExactlyInAnyOrder("first", "second", "first", "second");
    assertThat(outcomes()).isEqualTo(Map.of("success", 4));
  }

  @Test
  void leavesThePathAndQueryAsTheyWereEncoded() {
    balance(first.answering(request -> Wire.ok(request.target())));

    assertThat(client.get().uri("/{a}?q={b}", "x/y z", "50%&").retrieve().body(String.class))
        .isEqualTo("/x%2Fy%20z?q=50%25%26");
  }

  @Test
  void sendsARefusedRequestToAnotherMember() throws IOException {
    balance(first, second.answering(request -> Wire.ok(request.body)));
    first.close();

    assertThat(List.of(post(), post())).containsOnly("an order");
    assertThat(outcomes()).containsEntry("success", 2).containsKey("failure");
  }

  @Test
  void triesEachMemberOnceWhenAllRefuse() throws IOException {
    balance(first, second);
    first.close();
    second.close();

    assertThatThrownBy(this::get).hasCauseInstanceOf(ConnectException.class);
    assertThat(outcomes()).isEqualTo(Map.of("failure", 2));
  }

  @Test
  void doesNotRepeatARequestThatAnUpstreamMayHaveActedOn() {
    balance(
        first.answering(request -> "nonsense\r\n\r\n"),
        second.answering(request -> "nonsense\r\n\r\n"));

    assertThatThrownBy(this::post).isInstanceOf(ResourceAccessException.class);
    assertThat(first.requests.size() + second.requests.size()).isOne();
    assertThat(outcomes()).isEqualTo(Map.of("failure", 1));
  }

  @ParameterizedTest
  @CsvSource({"404, success", "500, error", "502, unavailable", "504, unavailable", "505, error"})
  void judgesAStatus(int status, String outcome) {
    balance(
        first.answering(request -> Wire.head("HTTP/1.1 " + status + " X", "Content-Length: 0")));

    assertThatThrownBy(this::get).hasMessageStartingWith(status + " ");
    assertThat(outcomes()).isEqualTo(Map.of(outcome, 1));
  }

  @Test
  void givesUpOnSilence() {
    responseTimeout = Duration.ofMillis(100);
    balance(first);

    assertThatThrownBy(this::get).isInstanceOf(ResourceAccessException.class);
  }

  @Test
  void doesNotHoldAnInterruptAgainstTheUpstream() {
    Thread caller = Thread.currentThread();
    balance(
        first.serving(
            upstream -> {
              upstream.message();
              caller.interrupt();
            }));

    assertThatThrownBy(this::get).isInstanceOf(ResourceAccessException.class);
    assertThat(Thread.interrupted()).isTrue();
    eventually(() -> assertThat(outcomes()).isEqualTo(Map.of("cancelled", 1)));
  }

  @Test
  void namesThePoolWhenNoMemberCanServe() {
    balance(first);
    pool.drain(first.upstream());

    assertThatThrownBy(this::get)
        .isInstanceOf(ResourceAccessException.class)
        .hasMessageContaining("pool orders");
  }
}
