package io.evenkeel.spring;

import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** An endpoint of the service's own, which calls the pool "orders". */
@RestController
class OrdersController {
  private final RestClient orders;

  OrdersController(RestClient.Builder builder, Pools pools) {
    orders = pools.restClient("orders", builder);
  }

  @GetMapping(path = "/summary/{id}", produces = MediaType.TEXT_PLAIN_VALUE)
  Mono<String> summary(@PathVariable long id) {
    // RestClient blocks, so it must stay off the event loops, which the proxy shares.
    return Mono.fromCallable(
            () -> orders.get().uri("/orders/{id}", id).retrieve().body(String.class))
        .subscribeOn(Schedulers.boundedElastic())
        .map(order -> "Order " + id + ": " + order);
  }

  @ExceptionHandler(RestClientException.class)
  ResponseEntity<Void> upstreamFailed() {
    return ResponseEntity.status(HttpStatus.BAD_GATEWAY).build();
  }
}
