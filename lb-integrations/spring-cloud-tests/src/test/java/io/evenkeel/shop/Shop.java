package io.evenkeel.shop;

import static io.evenkeel.contract.Waits.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;

import feign.codec.Decoder;
import io.evenkeel.contract.TestServer;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.springcloud.PoolCustomizer;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cloud.client.DefaultServiceInstance;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.cloud.client.discovery.ReactiveDiscoveryClient;
import org.springframework.cloud.client.loadbalancer.LoadBalanced;
import org.springframework.cloud.gateway.route.RouteLocator;
import org.springframework.cloud.gateway.route.builder.RouteLocatorBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Flux;

/**
 * An application with every kind of load-balanced client. Its registry lists the services that
 * tests add.
 */
@SpringBootConfiguration
@EnableAutoConfiguration
@SuppressWarnings("removal") // many applications still use RestTemplate
class Shop {
  static final Duration IMPATIENT = Duration.ofMillis(200);
  static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private static final int MOST_SERVICES = 300;
  private static final AtomicInteger NAMES = new AtomicInteger();
  private static final Map<String, List<ServiceInstance>> INSTANCES = new ConcurrentHashMap<>();
  private static final Map<String, Consumer<UpstreamPool.Builder>> SETTINGS =
      new ConcurrentHashMap<>();

  static ConfigurableApplicationContext start(String... properties) {
    return new SpringApplicationBuilder(Shop.class)
        .properties(
            "server.address=127.0.0.1",
            "server.port=0",
            "server.shutdown=immediate",
            "spring.main.banner-mode=off",
            "logging.level.root=off",
            "eureka.client.enabled=false",
            "spring.cloud.loadbalancer.retry.enabled=false",
            "management.endpoints.web.exposure.include=evenkeel")
        .run(Stream.of(properties).map(it -> "--" + it).toArray(String[]::new));
  }

  /** Returns the new service's name. */
  static String addService(
      List<? extends TestServer> servers, Consumer<UpstreamPool.Builder> settings) {
    String name = "service-" + NAMES.getAndIncrement();
    SETTINGS.put(name, settings);
    list(name, servers);
    return name;
  }

  static void list(String name, List<? extends TestServer> servers) {
    INSTANCES.put(
        name,
        servers.stream()
            .<ServiceInstance>map(
                it ->
                    new DefaultServiceInstance(
                        it.name(),
                        name,
                        TestServer.HOST,
                        it.port(),
                        false,
                        Map.of("hint", it.name())))
            .toList());
  }

  static URI uri(ConfigurableApplicationContext application, String path) {
    return URI.create(
        "http://127.0.0.1:" + application.getEnvironment().getProperty("local.server.port") + path);
  }

  static ClientHttpRequestFactory requests(Duration timeout) {
    JdkClientHttpRequestFactory requests = new JdkClientHttpRequestFactory(HTTP);
    requests.setReadTimeout(timeout);
    return requests;
  }

  @Bean
  PoolCustomizer testSettings() {
    return (service, pool) -> SETTINGS.getOrDefault(service, none -> {}).accept(pool);
  }

  @Bean
  @LoadBalanced
  RestClient.Builder balancedRestClient() {
    return RestClient.builder();
  }

  @Bean
  @LoadBalanced
  WebClient.Builder balancedWebClient() {
    return WebClient.builder();
  }

  @Bean
  @LoadBalanced
  RestTemplate patientTemplate() {
    return new RestTemplate(requests(PATIENCE.multipliedBy(2)));
  }

  @Bean
  @LoadBalanced
  RestTemplate impatientTemplate() {
    return new RestTemplate(requests(IMPATIENT));
  }

  /**
   * Boot 3.5 gives a reactive application none of the converters that Feign's usual decoder needs.
   */
  @Bean
  Decoder text() {
    return (response, type) -> new String(response.body().asInputStream().readAllBytes(), UTF_8);
  }

  @Bean
  RouteLocator routes(RouteLocatorBuilder builder) {
    RouteLocatorBuilder.Builder routes = builder.routes();
    IntStream.range(0, MOST_SERVICES)
        .mapToObj(i -> "service-" + i)
        .forEach(name -> routes.route(route -> route.path("/" + name).uri("lb://" + name)));
    return routes
        .route(
            route ->
                route.path("/retried").filters(filters -> filters.retry(1)).uri("lb://retried"))
        .build();
  }

  @Bean
  ReactiveDiscoveryClient registry() {
    return new ReactiveDiscoveryClient() {
      @Override
      public String description() {
        return "the tests' services";
      }

      @Override
      public Flux<ServiceInstance> getInstances(String service) {
        return Flux.defer(() -> Flux.fromIterable(INSTANCES.getOrDefault(service, List.of())));
      }

      @Override
      public Flux<String> getServices() {
        return Flux.fromIterable(INSTANCES.keySet());
      }
    };
  }
}
