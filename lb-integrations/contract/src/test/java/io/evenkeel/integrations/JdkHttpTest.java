package io.evenkeel.integrations;

import static io.evenkeel.contract.Waits.PATIENCE;
import static io.evenkeel.contract.Waits.inBackground;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.contract.Behaviour;
import io.evenkeel.contract.Client;
import io.evenkeel.contract.ClientContract;
import io.evenkeel.contract.HttpTestServer;
import io.evenkeel.core.pool.Hedging;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.jdk.BalancedHttpClient;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JdkHttpTest {
  private static final HttpClient PLAIN =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private static HttpRequest.Builder to(String uri) {
    return HttpRequest.newBuilder(URI.create(uri));
  }

  private static String textOf(HttpResponse<String> response) {
    assertThat(response.statusCode()).isEqualTo(200);
    return response.body();
  }

  abstract static class Contract extends ClientContract {
    HttpClient http;

    abstract Future<String> send(HttpRequest request);

    @Override
    protected Client connect(Consumer<UpstreamPool.Builder> settings) {
      UpstreamPool pool = newPool(settings);
      http = BalancedHttpClient.of(PLAIN, pool);
      return new Client() {
        @Override
        public UpstreamPool pool() {
          return pool;
        }

        @Override
        public Future<String> call(Duration timeout) {
          return send(to("http://orders/").timeout(timeout).build());
        }

        @Override
        public void abandonBody() throws Exception {
          http.send(to("http://orders/").build(), BodyHandlers.ofInputStream());
        }
      };
    }
  }

  @Nested
  class Blocking extends Contract {
    @Override
    Future<String> send(HttpRequest request) {
      return inBackground(() -> textOf(http.send(request, BodyHandlers.ofString())));
    }

    @Test
    void aPostGoesToAnotherMemberOnlyIfItCouldNotConnect() throws Exception {
      HttpRequest post =
          to("http://orders/a%2Fb?q=50%25").POST(BodyPublishers.ofString("an order")).build();
      servers.get(0).stop();
      servers.get(1).stop();
      assertThat(send(post).get()).isEqualTo(servers.get(2).name());
      assertThat(((HttpTestServer) servers.get(2)).lastRequest)
          .startsWith("POST /a%2Fb?q=50%25 ")
          .endsWith(" an order");

      servers.get(0).start();
      servers.get(1).start();
      all(Behaviour.REFUSE);
      assertThat(http.send(post, BodyHandlers.ofString()).statusCode()).isEqualTo(503);
      assertThat(callsReceived()).isEqualTo(2);
    }

    @Test
    void onlyTheLastAttemptsBodyReachesTheHandler() throws Exception {
      all(Behaviour.REFUSE);
      AtomicInteger handled = new AtomicInteger();
      HttpResponse<String> response =
          http.send(
              to("http://orders/").build(),
              head -> {
                handled.incrementAndGet();
                return BodyHandlers.ofString().apply(head);
              });

      assertThat(response.body()).startsWith("server-");
      assertThat(callsReceived()).isEqualTo(3);
      assertThat(handled).hasValue(1);
    }

    @Test
    void theHandlersExceptionReachesTheCaller() {
      assertThatThrownBy(
              () ->
                  http.send(
                      to("http://orders/").build(),
                      head -> {
                        throw new IllegalStateException("no");
                      }))
          .hasMessage("no");
    }

    @Test
    void otherHostsAreNotBalanced() throws Exception {
      client.pool().update(List.of());
      assertThat(send(to("http://" + servers.get(0).upstream().authority()).build()).get())
          .isEqualTo(servers.get(0).name());
      assertThat(answer(PATIENCE)).contains("IOException", "orders");
    }
  }

  @Nested
  class Asynchronous extends Contract {
    @Override
    Future<String> send(HttpRequest request) {
      CompletableFuture<HttpResponse<String>> response =
          http.sendAsync(request, BodyHandlers.ofString());
      return response.thenApply(JdkHttpTest::textOf);
    }

    @Test
    void aSlowReadIsHedged() throws Exception {
      client.pool().reconfigure(client.pool().toBuilder().hedging(Hedging.builder().build()));
      for (int i = 0; i < 300; i++) {
        assertThat(answer(PATIENCE)).startsWith("server-");
      }
      servers.get(0).behaviour = Behaviour.FREEZE;
      int before = servers.get(0).calls.get();
      while (servers.get(0).calls.get() == before) {
        assertThat(client.call(PATIENCE.multipliedBy(2)).get(PATIENCE.toSeconds(), SECONDS))
            .startsWith("server-");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"orders.test, true", "payments.test, false"})
  void aMemberGivenByAddressIsVerifiedAgainstTheServicesName(String certified, boolean accepted)
      throws Exception {
    Certificates certificates = new Certificates();
    HttpTestServer server = certificates.serverFor(certified);
    try (UpstreamPool pool =
        UpstreamPool.builder("orders").upstreams(List.of(server.upstream())).build()) {
      HttpClient http =
          BalancedHttpClient.of(
              HttpClient.newBuilder().sslContext(certificates.trusting()).build(),
              "orders.test",
              pool);
      HttpRequest request = to("https://orders.test/").build();
      if (accepted) {
        assertThat(http.send(request, BodyHandlers.ofString()).body()).isEqualTo(server.name());
      } else {
        assertThatThrownBy(() -> http.send(request, BodyHandlers.ofString()))
            .isInstanceOf(SSLHandshakeException.class);
      }
    } finally {
      server.stop();
    }
  }

  @Test
  void aNameThatNoUriCanHaveIsRefused() {
    try (UpstreamPool pool = UpstreamPool.builder("open orders").build()) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> BalancedHttpClient.of(PLAIN, pool))
          .withMessageContaining("open orders");
    }
  }
}
