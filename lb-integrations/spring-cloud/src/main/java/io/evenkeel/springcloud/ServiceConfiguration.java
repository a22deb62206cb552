package io.evenkeel.springcloud;

import static java.util.Objects.requireNonNull;

import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.cloud.loadbalancer.core.ReactorLoadBalancer;
import org.springframework.cloud.loadbalancer.core.ServiceInstanceListSupplier;
import org.springframework.cloud.loadbalancer.support.LoadBalancerClientFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Fallback;
import org.springframework.core.env.Environment;

/** The beans of one service. Spring Cloud makes a child context with them for each. */
final class ServiceConfiguration {
  /** A balancer that the application has defined wins, whichever of the two is registered first. */
  @Bean
  @Fallback
  @ConditionalOnMissingBean(ReactorLoadBalancer.class)
  PoolBalancer evenkeelBalancer(
      Environment environment, LoadBalancerClientFactory factory, ServicePools pools) {
    String service = requireNonNull(LoadBalancerClientFactory.getName(environment));
    return new PoolBalancer(
        pools.poolOf(service),
        pools.scheduler,
        factory.getLazyProvider(service, ServiceInstanceListSupplier.class));
  }
}
