package io.evenkeel.spring;

import io.evenkeel.core.balancer.Balancer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The {@code evenkeel} section of application.yaml. A misspelt key stops the start. */
@ConfigurationProperties(prefix = "evenkeel", ignoreUnknownFields = false)
record EvenkeelProperties(@DefaultValue Map<String, Pool> pools, @DefaultValue Proxy proxy) {

  record Pool(
      @DefaultValue List<String> upstreams,
      @DefaultValue("least-connections") Strategy balancer,
      @Nullable String healthPath,
      @DefaultValue("5s") Duration healthInterval,
      @DefaultValue("2s") Duration healthTimeout,
      @DefaultValue("2s") Duration connectTimeout,
      @DefaultValue("15s") Duration responseTimeout) {}

  record Proxy(
      @DefaultValue("127.0.0.1") String address,
      @DefaultValue("8080") int port,
      @DefaultValue List<PathRoute> routes,
      @DefaultValue("0s") Duration shutdownDelay,
      @DefaultValue("20s") Duration shutdownGrace) {}

  record PathRoute(@DefaultValue("/") String pathPrefix, @DefaultValue("") String pool) {}

  enum Strategy {
    LEAST_CONNECTIONS,
    ROUND_ROBIN,
    TWO_CHOICES,
    PEAK_EWMA;

    Balancer balancer() {
      return switch (this) {
        case LEAST_CONNECTIONS -> Balancer.leastConnections();
        case ROUND_ROBIN -> Balancer.roundRobin();
        case TWO_CHOICES -> Balancer.twoChoices();
        case PEAK_EWMA -> Balancer.peakEwma();
      };
    }
  }
}
