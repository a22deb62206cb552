package io.evenkeel.spring;

import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.http.Route;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.metrics.BackendMetrics;
import io.evenkeel.netty.metrics.ProxyMetrics;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.netty.channel.EventLoopGroup;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.client.ReactorResourceFactory;
import reactor.netty.resources.LoopResources;

/** Makes the pools and the proxy. Actuator finds the meter binders and the health indicator. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(EvenkeelProperties.class)
class EvenkeelConfiguration {
  private final EvenkeelProperties properties;

  // The loops of the service's own web server. They are not a bean, since Spring would then shut
  // them down, which is Reactor Netty's to do.
  private final EventLoopGroup loops;

  EvenkeelConfiguration(EvenkeelProperties properties, ReactorResourceFactory reactor) {
    this.properties = properties;
    loops = reactor.getLoopResources().onServer(LoopResources.DEFAULT_NATIVE);
  }

  @Bean
  Pools pools() {
    return new Pools(properties.pools(), loops);
  }

  @Bean
  ProxyServer proxyServer(Pools pools, ProxyMetrics metrics, ObjectProvider<Filter> filters) {
    if (properties.proxy().routes().isEmpty()) {
      throw new IllegalArgumentException("evenkeel.proxy: there are no routes");
    }
    HttpProxy.Builder proxy = HttpProxy.builder().accessListener(metrics.listener());
    filters.orderedStream().forEach(proxy::filter);
    for (EvenkeelProperties.PathRoute route : properties.proxy().routes()) {
      proxy.route(Route.builder().pathPrefix(route.pathPrefix()).to(pools.backend(route.pool())));
    }
    return new ProxyServer(proxy.build(), properties.proxy(), loops);
  }

  @Bean
  ProxyMetrics proxyMetrics() {
    return ProxyMetrics.named("proxy");
  }

  @Bean
  MeterBinder poolMetrics(Pools pools) {
    return registry -> pools.backends().forEach(it -> BackendMetrics.of(it).bindTo(registry));
  }

  @Bean
  PoolsHealthIndicator poolsHealthIndicator(Pools pools) {
    return new PoolsHealthIndicator(pools);
  }
}
