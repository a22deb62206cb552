package io.evenkeel.embedding.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.pool.Hedging;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Wire;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BalancedHttpClientTest {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final HttpRequest ORDER =
      HttpRequest.newBuilder(URI.create("http://orders.test/a%2Fb?q=%26"))
          .header("x-trace", "7")
          .POST(BodyPublishers.ofString("one order"))
          .build();

  @AutoClose private final Origin a = Origin.on("127.0.0.1", 0).answering("a");
  @AutoClose private final Origin b = Origin.on("127.0.0.1", 0).answering("b");
  private final UpstreamPool pool =
      UpstreamPool.builder("orders").upstreams(List.of(a.upstream(), b.upstream())).build();

  @AutoClose("shutdownNow")
  private final ScheduledExecutorService timers = Executors.newSingleThreadScheduledExecutor();

  private final BalancedHttpClient client = new BalancedHttpClient(HTTP, pool, timers);

  @AfterEach
  void noLeaseIsOpen() {
    assertThat(pool.members()).allMatch(member -> member.inFlight() == 0);
  }

  @Test
  void spreadsRequestsAndChangesOnlyTheirAuthority() throws Exception {
    assertThat(answers(4)).containsExactlyInAnyOrder("a", "a", "b", "b");
    Message seen = a.requests.get(0);
    assertThat(seen.start).isEqualTo("POST /a%2Fb?q=%26 HTTP/1.1");
    assertThat(seen.get("x-trace")).isEqualTo("7");
    assertThat(seen.body).isEqualTo("one order");
  }

  @Test
  void goesRoundADeadServerAndEjectsIt() throws Exception {
    a.close();
    assertThat(answers(12)).containsOnly("b");
    assertThat(pool.members().get(0).state()).isEqualTo(MemberState.EJECTED);
  }

  @Test
  void ejectsAServerThatKeepsAnswering503() throws Exception {
    a.answering(request -> Wire.head("HTTP/1.1 503 Busy", "Content-Length: 0"));
    assertThat(answers(10)).filteredOn(String::isEmpty).hasSize(5);
    for (int sent = 0; sent < 100 && pool.members().get(0).state() != MemberState.EJECTED; sent++) {
      answers(1);
    }
    assertThat(pool.members().get(0).state()).isEqualTo(MemberState.EJECTED);
  }

  @Test
  void neverRepeatsWhatAServerMayHaveActedOn() {
    a.answering(request -> "not HTTP\r\n\r\n");
    b.answering(request -> "not HTTP\r\n\r\n");
    assertThatThrownBy(() -> client.send(ORDER)).isInstanceOf(IOException.class);
    assertThat(a.requests.size() + b.requests.size()).isEqualTo(1);
  }

  @Test
  void throwsTheLastFailureWhenNobodyCanBeReached() throws IOException {
    a.close();
    b.close();
    assertThatThrownBy(() -> client.send(ORDER)).isInstanceOf(ConnectException.class);
    assertThat(pool.explain()).allMatch(member -> member.faults() == 1);
  }

  @Test
  void hedgesAReadThatOneServerNeverAnswers() throws Exception {
    try (Origin silent = Origin.on("127.0.0.1", 0)) {
      pool.reconfigure(
          pool.toBuilder()
              .upstreams(List.of(silent.upstream(), b.upstream().withPriority(1)))
              .balancer(Balancer.priorityTiers(Balancer.leastConnections()))
              .hedging(Hedging.builder().after(Duration.ofMillis(10)).build()));
      HttpRequest read = HttpRequest.newBuilder(URI.create("http://orders.test/1")).build();

      assertThat(client.sendAsync(read).get().body()).isEqualTo("b");
      assertThat(pool.explainLoad().hedgesWon()).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"unix:/run/orders.sock", "orders_1.test:80"})
  void refusesAMemberThatNoUriCanName(String member) {
    pool.update(List.of(Upstream.of(member)));
    // Whatever host a request names, it goes to this test's server.
    ProxySelector toA = ProxySelector.of(new InetSocketAddress("127.0.0.1", a.port()));
    var proxied = new BalancedHttpClient(HttpClient.newBuilder().proxy(toA).build(), pool, timers);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> proxied.send(ORDER))
        .withMessageContainingAll("pool orders", member);
    assertThat(a.requests).isEmpty();
  }

  private List<String> answers(int count) throws Exception {
    List<String> bodies = new ArrayList<>();
    while (bodies.size() < count) {
      bodies.add(client.send(ORDER).body());
    }
    return bodies;
  }
}
