package io.evenkeel.integrations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.contract.HttpTestServer;
import io.evenkeel.contract.TestServer;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.jdk.BalancedHttpClient;
import io.evenkeel.okhttp.BalancingInterceptor;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedirectsTest {
  private final List<HttpTestServer> servers = List.of(new HttpTestServer(), new HttpTestServer());
  private UpstreamPool pool;

  @BeforeEach
  void start() throws IOException {
    for (HttpTestServer server : servers) {
      server.start();
    }
    pool =
        UpstreamPool.builder("orders")
            .upstreams(servers.stream().map(TestServer::upstream).toList())
            .build();
  }

  @AfterEach
  void stop() {
    pool.close();
    servers.forEach(HttpTestServer::stop);
  }

  private String post(String client, String location) throws Exception {
    servers.forEach(server -> server.location = location);
    if (client.equals("jdk")) {
      HttpClient http =
          HttpClient.newBuilder()
              .version(HttpClient.Version.HTTP_1_1)
              .followRedirects(HttpClient.Redirect.NORMAL)
              .build();
      HttpRequest request =
          HttpRequest.newBuilder(URI.create("http://orders/moved"))
              .POST(BodyPublishers.ofString("pay"))
              .build();
      return BalancedHttpClient.of(http, pool).send(request, BodyHandlers.ofString()).body();
    }
    OkHttpClient http =
        new OkHttpClient.Builder().addInterceptor(BalancingInterceptor.of(pool)).build();
    try (Response response =
        http.newCall(
                new Request.Builder()
                    .url("http://orders/moved")
                    .post(RequestBody.create("pay", null))
                    .build())
            .execute()) {
      return response.body().string();
    }
  }

  private int callsReceived() {
    return servers.stream().mapToInt(server -> server.calls.get()).sum();
  }

  @ParameterizedTest
  @ValueSource(strings = {"jdk", "okhttp"})
  void aDeadTargetRepeatsNoRequestAndBlamesNoMember(String client) throws Exception {
    HttpTestServer dead = new HttpTestServer();
    dead.start();
    dead.stop();

    assertThatThrownBy(() -> post(client, "http://" + dead.upstream().authority() + "/"))
        .isInstanceOf(ConnectException.class);
    assertThat(callsReceived()).isOne();
    assertThat(pool.explain()).allMatch(member -> member.faults() == 0 && member.inFlight() == 0);
  }

  @ParameterizedTest
  @CsvSource({
    "jdk, /receipt",
    "okhttp, /receipt",
    "jdk, http://orders/receipt",
    "okhttp, http://orders/receipt"
  })
  void oneWithinTheServiceReachesAMember(String client, String location) throws Exception {
    assertThat(post(client, location)).startsWith("server-");
    assertThat(callsReceived()).isEqualTo(2);
    assertThat(servers)
        .anyMatch(server -> String.valueOf(server.lastRequest).startsWith("GET /receipt "));
  }
}
