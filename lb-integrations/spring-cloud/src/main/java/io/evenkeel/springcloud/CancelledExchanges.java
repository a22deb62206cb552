package io.evenkeel.springcloud;

import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.cloud.gateway.filter.ReactiveLoadBalancerClientFilter;
import org.springframework.cloud.gateway.support.ServerWebExchangeUtils;
import org.springframework.core.Ordered;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * Ends the lease of a Spring Cloud Gateway exchange whose client has left, for which no end is
 * reported.
 */
final class CancelledExchanges implements GlobalFilter, Ordered {
  @Override
  public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
    return chain
        .filter(exchange)
        .doOnCancel(
            () -> {
              LeasedInstance instance =
                  LeasedInstance.in(
                      exchange.getAttribute(
                          ServerWebExchangeUtils.GATEWAY_LOADBALANCER_RESPONSE_ATTR));
              if (instance != null) {
                instance.cancel();
              }
            });
  }

  @Override
  public int getOrder() {
    return ReactiveLoadBalancerClientFilter.LOAD_BALANCER_CLIENT_FILTER_ORDER - 1;
  }
}
