package io.evenkeel.netty.internal.upstream;

import static io.evenkeel.netty.testing.Wire.ok;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.internal.memory.Budget;
import io.evenkeel.netty.internal.stream.Cause;
import io.evenkeel.netty.internal.stream.ClientStream;
import io.evenkeel.netty.memory.MemoryBudget;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpVersion;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which idle connections are reused, in virtual time. */
class IdleConnectionsTest {
  private final EmbeddedChannel clock = new EmbeddedChannel();
  private final IdleConnections idle = new IdleConnections(clock.eventLoop(), SECONDS.toNanos(60));

  @BeforeEach
  void stopTheClock() {
    clock.freezeTime();
  }

  /** A connection that has just had a response with these headers. */
  private Connection used(String... headers) {
    EmbeddedChannel channel = new EmbeddedChannel();
    Connection connection = new Connection(Upstream.of("127.0.0.1:1"), channel);
    ClientStream.Listener listener =
        new ClientStream.Listener() {
          @Override
          public void onHead(HttpResponse head, boolean hasBody) {}

          @Override
          public void onEnd(Cause cause) {}
        };
    HttpRequest request = new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.GET, "/");
    connection.send(request, (Budget) MemoryBudget.of(1 << 20), listener);
    channel.writeInbound(Unpooled.copiedBuffer(ok("", headers), ISO_8859_1));
    idle.add(connection);
    return connection;
  }

  private Connection takenAfter(long millis) {
    clock.advanceTimeBy(millis, MILLISECONDS);
    clock.runScheduledPendingTasks();
    return idle.poll();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "timeout=1|500",
        "timeout=2|1000",
        "max=9, Timeout=5|4000",
        "timeout=\"5\",max=9|4000"
      })
  void aConnectionIsNotReusedNearItsAnnouncedTimeout(String hint, long limit) {
    Connection young = used("Keep-Alive: " + hint);
    assertThat(takenAfter(limit - 1)).isSameAs(young);
    used("Keep-Alive: " + hint);
    assertThat(takenAfter(limit)).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"max=5", "timeout=soon", "x-timeout=1", "timeout=99999999999999999999"})
  void aHintWithoutAUsableTimeoutChangesNothing(String hint) {
    Connection connection = used("Keep-Alive: " + hint);
    assertThat(takenAfter(59_000)).isSameAs(connection);
  }

  @Test
  void anAgeAtWhichTheUpstreamClosedOneHoldsUntilAnotherOutlivesIt() {
    Connection closed = used();
    clock.advanceTimeBy(2, SECONDS);
    closed.channel().close();

    Connection young = used();
    assertThat(takenAfter(999)).isSameAs(young);
    Connection old = used();
    assertThat(takenAfter(1000)).isNull();
    assertThat(takenAfter(2001)).isSameAs(old);
  }
}
