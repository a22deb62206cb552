package io.evenkeel.benchmarks.overload;

import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.benchmarks.machine.BenchmarkException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/** Sends requests over kept connections, either as fast as they are answered or by the clock. */
final class Callers {
  private static final int MOST_AT_ONCE = 200;
  private static final int TIMEOUT_MILLIS = 5_000;

  private final URL url;

  Callers(String address) throws IOException {
    // The JDK would keep only five connections.
    System.setProperty("http.maxConnections", Integer.toString(MOST_AT_ONCE));
    url = URI.create("http://" + address + "/").toURL();
  }

  /** Each caller sends its next request when it has an answer, so none is ever in excess. */
  Phase inTurn(int callers, Duration length) throws InterruptedException {
    Queue<Answer> answers = new ConcurrentLinkedQueue<>();
    ExecutorService threads = Executors.newFixedThreadPool(callers);
    long start = System.nanoTime();
    for (int caller = 0; caller < callers; caller++) {
      threads.execute(
          () -> {
            while (System.nanoTime() - start < length.toNanos()) {
              answers.add(call(System.nanoTime()));
            }
          });
    }
    finish(threads, length.plusMillis(2L * TIMEOUT_MILLIS));
    return new Phase(List.copyOf(answers), start, length);
  }

  /** Times each request from when it was due, so that a stall cannot hide by delaying the load. */
  Phase atRate(int perSecond, Duration length) throws InterruptedException {
    Queue<Answer> answers = new ConcurrentLinkedQueue<>();
    ExecutorService threads = Executors.newFixedThreadPool(MOST_AT_ONCE);
    long start = System.nanoTime();
    for (long sent = 0; sent < perSecond * length.toSeconds(); sent++) {
      long due = start + SECONDS.toNanos(sent) / perSecond;
      while (due - System.nanoTime() > 0) {
        LockSupport.parkNanos(due - System.nanoTime());
      }
      threads.execute(() -> answers.add(call(due)));
    }
    finish(threads, ofMillis(2L * TIMEOUT_MILLIS));
    return new Phase(List.copyOf(answers), start, length);
  }

  private static void finish(ExecutorService threads, Duration limit) throws InterruptedException {
    threads.shutdown();
    if (!threads.awaitTermination(limit.toMillis(), MILLISECONDS)) {
      threads.shutdownNow();
      throw new BenchmarkException("The gateway did not keep up: requests are still unanswered.");
    }
  }

  private Answer call(long due) {
    try {
      var connection = (HttpURLConnection) url.openConnection(Proxy.NO_PROXY);
      connection.setConnectTimeout(TIMEOUT_MILLIS);
      connection.setReadTimeout(TIMEOUT_MILLIS);
      int status = connection.getResponseCode();
      try (InputStream body =
          status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
        if (body != null) {
          body.transferTo(OutputStream.nullOutputStream());
        }
      }
      return new Answer(status, due, System.nanoTime());
    } catch (IOException failure) {
      return new Answer(0, due, System.nanoTime());
    }
  }
}
