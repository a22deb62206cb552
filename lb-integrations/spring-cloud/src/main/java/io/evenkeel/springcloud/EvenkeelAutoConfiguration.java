package io.evenkeel.springcloud;

import io.evenkeel.core.metrics.PoolMetrics;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.cloud.loadbalancer.annotation.LoadBalancerClients;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/**
 * Has every load-balanced client use Evenkeel, unless {@code evenkeel.enabled} is false.
 * Thread-safe.
 */
@AutoConfiguration(
    beforeName = "org.springframework.cloud.loadbalancer.config.LoadBalancerAutoConfiguration")
@ConditionalOnProperty(name = "evenkeel.enabled", matchIfMissing = true)
@EnableConfigurationProperties(EvenkeelProperties.class)
@LoadBalancerClients(defaultConfiguration = ServiceConfiguration.class)
public final class EvenkeelAutoConfiguration {
  EvenkeelAutoConfiguration() {}

  @Bean
  ServicePools evenkeelServicePools(
      EvenkeelProperties properties,
      ObjectProvider<PoolCustomizer> customizers,
      Environment environment) {
    EvenkeelProperties.requireKnownKeys(Binder.get(environment));
    return new ServicePools(properties, customizers.orderedStream().toList());
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(MeterBinder.class)
  static class Meters {
    @Bean
    MeterBinder evenkeelMeters(ServicePools pools) {
      return registry -> pools.forEachFromNowOn(pool -> PoolMetrics.of(pool).bindTo(registry));
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(Endpoint.class)
  static class Actuator {
    @Bean
    PoolsEndpoint evenkeelEndpoint(ServicePools pools) {
      return new PoolsEndpoint(pools);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(GlobalFilter.class)
  static class Gateway {
    @Bean
    CancelledExchanges evenkeelCancelledExchanges() {
      return new CancelledExchanges();
    }
  }
}
