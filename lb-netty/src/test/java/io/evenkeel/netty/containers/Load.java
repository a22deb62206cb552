package io.evenkeel.netty.containers;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;

/** Clients that ask at a steady pace until closed, and note who answered or what went wrong. */
final class Load implements AutoCloseable {
  static final int CLIENTS = 4;

  private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(CLIENTS);
  private final List<Wire> clients = new ArrayList<>();
  private final AtomicLong serial = new AtomicLong();
  private final Queue<String> servers = new ConcurrentLinkedQueue<>();
  private final Queue<String> failures = new ConcurrentLinkedQueue<>();

  Load(int port) {
    for (int index = 0; index < CLIENTS; index++) {
      Wire client = Wire.to(port);
      clients.add(client);
      threads.scheduleWithFixedDelay(() -> ask(client), 0, 10, MILLISECONDS);
    }
  }

  private void ask(Wire client) {
    String target = "/" + serial.incrementAndGet();
    try {
      Message answer = client.ask("GET " + target);
      if (answer.status() != 200) {
        failures.add("status " + answer.status());
      } else if (answer.body.endsWith(" " + target)) {
        servers.add(answer.body.substring(0, answer.body.indexOf(' ')));
      } else {
        failures.add(target + " got " + answer.body);
      }
    } catch (RuntimeException | AssertionError broken) {
      failures.add(broken.toString());
      throw broken; // ends this client
    }
  }

  /** Waits for a run of a hundred fresh answers that come from just these servers. */
  void awaitServedBy(String... names) {
    Waits.eventually(
        () -> {
          servers.clear();
          Waits.eventually(() -> assertThat(servers).hasSizeGreaterThanOrEqualTo(100));
          assertThat(Set.copyOf(servers)).containsOnly(names);
        });
  }

  List<String> failures() {
    return List.copyOf(failures);
  }

  @Override
  public void close() throws InterruptedException {
    threads.shutdown();
    threads.awaitTermination(Waits.PATIENCE.toSeconds(), SECONDS);
    clients.forEach(Wire::close);
  }
}
