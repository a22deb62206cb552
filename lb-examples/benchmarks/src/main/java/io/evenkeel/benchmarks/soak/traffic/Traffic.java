package io.evenkeel.benchmarks.soak.traffic;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/** Keeps every kind of client busy at a modest pace, and counts what they see. */
public final class Traffic implements AutoCloseable {
  private static final int USERS_PER_CLIENT = 4;
  private static final Duration PAUSE = ofMillis(100);
  private static final Duration HUNG_AFTER = ofSeconds(30);

  private final Map<Client, Tally> tallies = new LinkedHashMap<>();
  private final AtomicLong ids = new AtomicLong();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  public Traffic(String http1, String http2, SSLContext tls, String relay) {
    // The JDK's client cannot be closed, and its connections must go before the gateway can rest.
    System.setProperty("jdk.httpclient.keepalive.timeout", "1");
    // What the client has buffered for a stream that it abandons may never be credited back.
    System.setProperty("jdk.httpclient.connectionWindowSize", Integer.toString(1 << 30));
    Stream.<Client>of(
            WebClient.http1(http1),
            WebClient.http2(http2, tls),
            new RelayClient(URI.create("tcp://" + relay)))
        .forEach(client -> tallies.put(client, new Tally(client.name())));
  }

  /** Starts the users. The result completes when the last of their errands has ended. */
  public CompletableFuture<Void> runFor(Duration duration) {
    long end = System.nanoTime() + duration.toNanos();
    List<CompletableFuture<Void>> users = new ArrayList<>();
    tallies.forEach(
        (client, tally) -> {
          for (int user = 0; user < USERS_PER_CLIENT; user++) {
            users.add(CompletableFuture.runAsync(() -> use(client, tally, end), threads));
          }
        });
    return CompletableFuture.allOf(users.toArray(CompletableFuture<?>[]::new));
  }

  private void use(Client client, Tally tally, long end) {
    try {
      while (System.nanoTime() - end < 0) {
        Errand errand = Errand.draw(ids.incrementAndGet(), client.isRelayed());
        tally.add(errand, attempt(client, errand));
        Thread.sleep(PAUSE.toMillis());
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  private Verdict attempt(Client client, Errand errand) throws InterruptedException {
    Future<Verdict> verdict = threads.submit(() -> client.run(errand));
    try {
      return verdict.get(HUNG_AFTER.toSeconds(), SECONDS);
    } catch (TimeoutException silence) {
      verdict.cancel(true);
      return Verdict.HUNG;
    } catch (ExecutionException failure) {
      if (failure.getCause() instanceof IOException) {
        return Verdict.ABORTED;
      }
      throw new IllegalStateException(client.name() + " failed on " + errand, failure);
    }
  }

  public String table() {
    return tallies.values().stream()
        .map(Tally::row)
        .collect(joining("\n", Tally.heading() + "\n", "\n"));
  }

  public List<String> problems() {
    return tallies.values().stream().flatMap(tally -> tally.problems().stream()).toList();
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
