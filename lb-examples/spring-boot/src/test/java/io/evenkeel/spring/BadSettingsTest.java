package io.evenkeel.spring;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.client.ReactorResourceFactory;

/** Starts only the balancer's beans, which is quick. */
class BadSettingsTest {
  private final Upstreams upstreams = new Upstreams();

  @AfterEach
  void close() throws IOException {
    upstreams.close();
  }

  private ConfigurableApplicationContext start(String... settings) {
    ReactorResourceFactory reactor = new ReactorResourceFactory();
    reactor.setShutdownQuietPeriod(Duration.ZERO);
    return new SpringApplicationBuilder(EvenkeelConfiguration.class)
        .web(WebApplicationType.NONE)
        .initializers(context -> context.getBeanFactory().registerSingleton("reactor", reactor))
        .properties("logging.level.org.springframework=off")
        .run(upstreams.arguments(settings));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          evenkeel.pools.orders.helth-path=/       | [evenkeel.pools.orders.helth-path] were left unbound
          evenkeel.pools.orders.balancer=best      | 'evenkeel.pools.orders.balancer'
          evenkeel.pools.orders.upstreams=         | evenkeel.pools.orders: there are no upstreams
          evenkeel.pools.catalog.upstreams=no-port | evenkeel.pools.catalog: 'no-port' is not an address
          evenkeel.proxy.routes[0].pool=billing    | has no pool "billing", only [catalog, orders]
          spring.config.name=no-such-file          | evenkeel.proxy: there are no routes
          evenkeel.proxy.shutdown-grace=-1s        | shutdown-grace must not be negative
          """)
  void stopsTheStartAndNamesTheCause(String setting, String cause) {
    assertThatThrownBy(() -> start(setting).close()).hasStackTraceContaining(cause);
  }

  @Test
  void namesAPortThatIsTaken() {
    int taken = upstreams.catalog.port();

    assertThatThrownBy(() -> start("evenkeel.proxy.port=" + taken).close())
        .hasStackTraceContaining("the proxy cannot listen on 127.0.0.1:" + taken);
  }

  @Test
  void refusesToStartAgainOnceStopped() {
    try (ConfigurableApplicationContext context = start()) {
      context.stop();

      assertThatThrownBy(context::start).hasStackTraceContaining("cannot start again");
    }
  }
}
