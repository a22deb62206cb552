package io.evenkeel.benchmarks.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ClientsTest {
  private final AtomicLong echoed = new AtomicLong();
  private ServerSocket listener;
  private Clients clients;
  private Socket peer;

  @BeforeEach
  void connect() throws IOException {
    listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    clients = new Clients((InetSocketAddress) listener.getLocalSocketAddress(), Dialogue.echo(1));
    clients.growTo(1);
    peer = listener.accept();
  }

  @AfterEach
  void close() throws IOException {
    clients.close();
    peer.close();
    listener.close();
  }

  private void echoAfterAStallOf(Duration stall) {
    FutureTask<Void> server =
        new FutureTask<>(
            () -> {
              for (int next; (next = peer.getInputStream().read()) >= 0; ) {
                if (echoed.getAndIncrement() == 0) {
                  Thread.sleep(stall.toMillis()); // The fault itself, not a wait for something.
                }
                peer.getOutputStream().write(next);
              }
              return null;
            });
    new Thread(server).start();
  }

  @Test
  void countsExactlyTheRequestsThatTheServerAnswered() throws IOException {
    echoAfterAStallOf(Duration.ZERO);
    assertThat(clients.saturate(1, Duration.ofMillis(50))).isEqualTo(echoed.get()).isPositive();
  }

  /** Only a lower bound, which a slow machine cannot break. */
  @Test
  void aStallCountsAgainstTheRequestsThatCouldNotBeSent() throws IOException {
    echoAfterAStallOf(Duration.ofMillis(300));
    Latencies latencies = clients.atRate(1000, Duration.ofMillis(100));
    assertThat(echoed).hasValue(100);
    assertThat(latencies.micros(0.01)).isGreaterThan(200_000);
  }

  @Test
  void aClosedConnectionIsAFailure() throws IOException {
    peer.shutdownOutput();
    assertThatThrownBy(() -> clients.atRate(1000, Duration.ofMillis(10)))
        .hasMessage("the server closed a connection");
  }

  @Test
  void quantilesAreTakenOverAllRounds() {
    Latencies all =
        Latencies.merge(
            List.of(
                new Latencies(new long[] {9000, 1000}), new Latencies(new long[] {3000, 2000})));
    assertThat(List.of(all.micros(0.5), all.micros(0.75), all.micros(0.99)))
        .containsExactly(2.0, 3.0, 9.0);
  }
}
