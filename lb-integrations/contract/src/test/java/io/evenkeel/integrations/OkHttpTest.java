package io.evenkeel.integrations;

import static io.evenkeel.contract.Waits.PATIENCE;
import static io.evenkeel.contract.Waits.inBackground;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.evenkeel.contract.Behaviour;
import io.evenkeel.contract.Client;
import io.evenkeel.contract.ClientContract;
import io.evenkeel.contract.HttpTestServer;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.okhttp.BalancingInterceptor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import javax.net.ssl.SSLPeerUnverifiedException;
import okhttp3.Call;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.ResponseBody;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import retrofit2.Retrofit;
import retrofit2.http.GET;

class OkHttpTest {
  private static Request.Builder to(String url) {
    return new Request.Builder().url(url);
  }

  private static String textOf(Call call) throws IOException {
    try (Response response = call.execute()) {
      assertThat(response.code()).isEqualTo(200);
      return response.body().string();
    }
  }

  abstract static class Contract extends ClientContract {
    OkHttpClient http;

    abstract Future<String> send(Duration timeout);

    @Override
    protected Client connect(Consumer<UpstreamPool.Builder> settings) {
      UpstreamPool pool = newPool(settings);
      http =
          new OkHttpClient.Builder()
              .readTimeout(Duration.ZERO)
              .addInterceptor(BalancingInterceptor.of(pool))
              .build();
      http.dispatcher().setMaxRequestsPerHost(64);
      return new Client() {
        @Override
        public UpstreamPool pool() {
          return pool;
        }

        @Override
        public Future<String> call(Duration timeout) {
          return send(timeout);
        }

        @Override
        public void abandonBody() throws IOException {
          http.newCall(to("http://orders/").build()).execute();
        }

        @Override
        public void close() {
          pool.close();
          http.dispatcher().executorService().shutdown();
          http.connectionPool().evictAll();
        }
      };
    }
  }

  @Nested
  class WithACallTimeout extends Contract {
    @Override
    Future<String> send(Duration timeout) {
      Call call =
          http.newBuilder().callTimeout(timeout).build().newCall(to("http://orders/").build());
      CompletableFuture<String> text = new CompletableFuture<>();
      text.whenComplete((answer, failure) -> call.cancel());
      inBackground(
          () -> {
            try {
              return text.complete(textOf(call));
            } catch (IOException | AssertionError failure) {
              return text.completeExceptionally(failure);
            }
          });
      return text;
    }

    @Test
    void aPostGoesToAnotherMemberOnlyIfItCouldNotConnect() throws Exception {
      Request post =
          to("http://orders/a%2Fb?q=50%25").post(RequestBody.create("an order", null)).build();
      servers.get(0).stop();
      servers.get(1).stop();
      http.connectionPool().evictAll();
      assertThat(textOf(http.newCall(post))).isEqualTo(servers.get(2).name());
      assertThat(((HttpTestServer) servers.get(2)).lastRequest)
          .isEqualTo("POST /a%2Fb?q=50%25 orders:" + servers.get(2).port() + " an order");

      servers.get(0).start();
      servers.get(1).start();
      all(Behaviour.REFUSE);
      try (Response response = http.newCall(post).execute()) {
        assertThat(response.code()).isEqualTo(503);
      }
      assertThat(callsReceived()).isEqualTo(2);
    }

    @Test
    void aReadIsRetriedAfterA503() throws Exception {
      servers.get(0).behaviour = Behaviour.REFUSE;
      for (int i = 0; i < 6; i++) {
        assertThat(answer(PATIENCE)).startsWith("server-");
      }
      assertThat(servers.get(0).calls).hasPositiveValue();
    }

    @Test
    void membersOnOnePortKeepTheirOwnConnections() throws Exception {
      HttpServer twin =
          HttpServer.create(new InetSocketAddress("127.0.0.3", servers.get(0).port()), 0);
      twin.createContext("/", call -> call.sendResponseHeaders(204, -1));
      twin.start();
      try {
        client
            .pool()
            .update(
                List.of(
                    servers.get(0).upstream(), Upstream.of("127.0.0.3", servers.get(0).port())));
        List<Integer> statuses = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
          try (Response response = http.newCall(to("http://orders/").build()).execute()) {
            statuses.add(response.code());
          }
        }
        assertThat(statuses).containsExactlyInAnyOrder(200, 200, 200, 204, 204, 204);
        assertThat(http.connectionPool().connectionCount())
            .as("the first three, and the twin's")
            .isEqualTo(4);
      } finally {
        twin.stop(0);
      }
    }
  }

  interface Orders {
    @GET("/")
    CompletableFuture<ResponseBody> get();
  }

  @Nested
  class RetrofitWithAReadTimeout extends Contract {
    @Override
    Future<String> send(Duration timeout) {
      CompletableFuture<ResponseBody> body =
          new Retrofit.Builder()
              .baseUrl("http://orders/")
              .client(http.newBuilder().readTimeout(timeout).build())
              .build()
              .create(Orders.class)
              .get();
      CompletableFuture<String> text = body.thenApply(it -> it.source().getBuffer().readUtf8());
      text.whenComplete(
          (answer, failure) -> {
            if (text.isCancelled()) {
              body.cancel(true);
            }
          });
      return text;
    }
  }

  @ParameterizedTest
  @CsvSource({"orders.test, true", "payments.test, false"})
  void aMemberIsVerifiedAgainstTheServicesName(String certified, boolean accepted)
      throws Exception {
    Certificates certificates = new Certificates();
    HttpTestServer server = certificates.serverFor(certified);
    try (UpstreamPool pool =
        UpstreamPool.builder("orders").upstreams(List.of(server.upstream())).build()) {
      Call call =
          new OkHttpClient.Builder()
              .sslSocketFactory(certificates.trusting().getSocketFactory(), certificates.trust())
              .addInterceptor(BalancingInterceptor.of("orders.test", pool))
              .build()
              .newCall(to("https://orders.test/").build());
      if (accepted) {
        assertThat(textOf(call)).isEqualTo(server.name());
      } else {
        assertThatThrownBy(call::execute).isInstanceOf(SSLPeerUnverifiedException.class);
      }
    } finally {
      server.stop();
    }
  }
}
