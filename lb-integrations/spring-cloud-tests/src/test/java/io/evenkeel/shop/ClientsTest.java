package io.evenkeel.shop;

import static io.evenkeel.contract.Waits.PATIENCE;
import static io.evenkeel.contract.Waits.inBackground;
import static org.assertj.core.api.Assertions.assertThat;

import feign.Request;
import io.evenkeel.contract.Client;
import io.evenkeel.contract.ClientContract;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.springcloud.ServicePools;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.cloud.openfeign.FeignClientBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.HttpMethod;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.reactive.function.client.WebClient;

/** The contract, for each of Spring's clients. */
@SuppressWarnings("removal") // many applications still use RestTemplate
class ClientsTest {
  private static ConfigurableApplicationContext plain;
  private static ConfigurableApplicationContext retrying;

  @BeforeAll
  static void startTheApplications() {
    plain = Shop.start();
    retrying = Shop.start("spring.cloud.loadbalancer.retry.enabled=true");
  }

  @AfterAll
  static void stopThem() {
    plain.close();
    retrying.close();
  }

  abstract static class Contract extends ClientContract {
    String service;

    ConfigurableApplicationContext application() {
      return plain;
    }

    abstract Future<String> send(Duration timeout);

    abstract void readOnlyTheHead() throws Exception;

    @Override
    protected Client connect(Consumer<UpstreamPool.Builder> settings) {
      service = Shop.addService(servers, settings);
      return new Client() {
        @Override
        public UpstreamPool pool() {
          return application().getBean(ServicePools.class).byService().get(service);
        }

        @Override
        public Future<String> call(Duration timeout) {
          return send(timeout);
        }

        @Override
        public void abandonBody() throws Exception {
          readOnlyTheHead();
        }
      };
    }

    /** Spring's own retries are on, so a read never fails for one dead member. */
    final void assertThatADeadMemberCostsNoCall() throws Exception {
      servers.get(0).stop();
      for (int i = 0; i < 12; i++) {
        assertThat(answer(PATIENCE)).startsWith("server-");
      }
    }
  }

  @Nested
  class WithRestClient extends Contract {
    private RestClient.RequestHeadersSpec<?> get(Duration timeout) {
      return application()
          .getBean("balancedRestClient", RestClient.Builder.class)
          .clone()
          .requestFactory(Shop.requests(timeout))
          .build()
          .get()
          .uri("http://" + service);
    }

    @Override
    Future<String> send(Duration timeout) {
      return inBackground(() -> get(timeout).retrieve().body(String.class));
    }

    @Override
    void readOnlyTheHead() {
      get(PATIENCE).exchange((request, response) -> response.getStatusCode(), false);
    }
  }

  @Nested
  class WithRestTemplate extends Contract {
    private RestTemplate template(Duration timeout) {
      return application()
          .getBean(
              timeout.equals(Shop.IMPATIENT) ? "impatientTemplate" : "patientTemplate",
              RestTemplate.class);
    }

    @Override
    Future<String> send(Duration timeout) {
      return inBackground(() -> template(timeout).getForObject("http://" + service, String.class));
    }

    @Override
    void readOnlyTheHead() throws IOException {
      template(PATIENCE)
          .getRequestFactory()
          .createRequest(URI.create("http://" + service), HttpMethod.GET)
          .execute();
    }
  }

  @Nested
  class WithWebClient extends Contract {
    private WebClient.ResponseSpec get() {
      return application()
          .getBean("balancedWebClient", WebClient.Builder.class)
          .build()
          .get()
          .uri("http://" + service)
          .retrieve();
    }

    @Override
    Future<String> send(Duration timeout) {
      return get().bodyToMono(String.class).timeout(timeout).toFuture();
    }

    @Override
    void readOnlyTheHead() {
      get().toEntityFlux(String.class).block();
    }
  }

  interface Orders {
    @GetMapping("/")
    String get(Request.Options options);

    @GetMapping("/")
    feign.Response open();
  }

  @Nested
  class WithFeign extends Contract {
    private Orders orders;

    private synchronized Orders orders() {
      orders =
          orders == null
              ? new FeignClientBuilder(application()).forType(Orders.class, service).build()
              : orders;
      return orders;
    }

    @Override
    protected boolean canCancel() {
      return false;
    }

    @Override
    Future<String> send(Duration timeout) {
      return inBackground(() -> orders().get(new Request.Options(PATIENCE, timeout, false)));
    }

    @Override
    void readOnlyTheHead() {
      orders().open();
    }
  }

  @Nested
  class WithTheGateway extends Contract {
    private HttpRequest.Builder request() {
      return HttpRequest.newBuilder(Shop.uri(application(), "/" + service));
    }

    @Override
    Future<String> send(Duration timeout) {
      return Shop.HTTP
          .sendAsync(request().timeout(timeout).build(), BodyHandlers.ofString())
          .thenApply(
              response -> {
                assertThat(response.statusCode()).isEqualTo(200);
                return response.body();
              });
    }

    @Override
    void readOnlyTheHead() throws Exception {
      Shop.HTTP.send(request().build(), BodyHandlers.ofInputStream()).body().close();
    }
  }

  @Nested
  class WithRestTemplateAndRetries extends WithRestTemplate {
    @Override
    ConfigurableApplicationContext application() {
      return retrying;
    }

    @Test
    void aDeadMemberCostsNoCall() throws Exception {
      assertThatADeadMemberCostsNoCall();
    }
  }

  @Nested
  class WithWebClientAndRetries extends WithWebClient {
    @Override
    ConfigurableApplicationContext application() {
      return retrying;
    }

    @Test
    void aDeadMemberCostsNoCall() throws Exception {
      assertThatADeadMemberCostsNoCall();
    }
  }

  @Nested
  class WithFeignAndRetries extends WithFeign {
    @Override
    ConfigurableApplicationContext application() {
      return retrying;
    }

    @Test
    void aDeadMemberCostsNoCall() throws Exception {
      assertThatADeadMemberCostsNoCall();
    }
  }
}
