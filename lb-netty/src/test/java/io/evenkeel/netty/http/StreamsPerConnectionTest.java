package io.evenkeel.netty.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.Waits;
import io.netty.channel.Channel;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StreamsPerConnectionTest extends Http2ClientFixture {
  private static void neverAnswer(Exchange exchange) {
    exchange.waitFor(new CompletableFuture<>(), never -> {});
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 200})
  void aListenerRefusesTheFirstStreamPastItsLimit(int limit) {
    settings.streamsPerConnection(limit).filter(StreamsPerConnectionTest::neverAnswer);
    HttpProxy copy = settings.build().toBuilder().build();
    H2Wire client = H2Wire.client(rig.connect(rig.serve(copy.initializer())));
    IntStream.rangeClosed(0, limit).forEach(index -> client.request(2 * index + 1, true, "GET /"));
    assertThat(client.next(H2Wire.RESET).stream()).isEqualTo(2 * limit + 1);
  }

  @Test
  void aDialerOpensAnotherConnectionAtItsLimit() {
    List<Channel> arrivals = new CopyOnWriteArrayList<>();
    HttpProxy upstream =
        HttpProxy.builder()
            .filter(
                exchange -> {
                  arrivals.add(exchange.channel());
                  neverAnswer(exchange);
                })
            .build();
    UpstreamPool calls = rig.pool(Upstream.of("127.0.0.1", rig.serve(upstream.initializer())));
    Dialer dialer = Dialer.builder().http2(true).streamsPerConnection(2).build();
    settings.backend(rig.own(Backend.builder().dialer(dialer).build(calls)));
    H2Wire client = start();
    IntStream.range(0, 5).forEach(index -> client.request(2 * index + 1, true, "GET /"));
    Waits.eventually(() -> assertThat(arrivals).hasSize(5));
    assertThat(
            arrivals.stream()
                .collect(Collectors.groupingBy(channel -> channel, Collectors.counting()))
                .values())
        .containsExactlyInAnyOrder(2L, 2L, 1L);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1025})
  void aLimitOutOfRangeIsRefusedByName(int limit) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> settings.streamsPerConnection(limit))
        .withMessageContaining("streams-per-connection");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Dialer.builder().streamsPerConnection(limit))
        .withMessageContaining("streams-per-connection");
  }
}
