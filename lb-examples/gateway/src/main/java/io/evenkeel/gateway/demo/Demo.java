package io.evenkeel.gateway.demo;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.evenkeel.origin.connection.Limits;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Origins, a gateway's configuration for them, and traffic that ends by itself. */
public abstract class Demo implements AutoCloseable {
  static final int TRAFFIC_MINUTES = 30;

  final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final List<DemoOrigin> origins = new ArrayList<>();
  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();

  Demo() {}

  /** Starts the origins, and returns the gateway's configuration. */
  public abstract String prepare(int port) throws IOException;

  /** Says what there is to see, and starts the traffic. */
  public abstract void begin(List<String> listeners, String admin);

  final DemoOrigin startOrigin(String name, Supplier<Duration> delays, Limits limits)
      throws IOException {
    DemoOrigin origin = new DemoOrigin(name, delays, limits);
    origins.add(origin);
    return origin;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // closing the timer cancels it
  final void repeat(Duration first, Duration period, Runnable task) {
    Future<?> repeated =
        timer.scheduleAtFixedRate(task, first.toNanos(), period.toNanos(), NANOSECONDS);
    timer.schedule(() -> repeated.cancel(false), TRAFFIC_MINUTES, TimeUnit.MINUTES);
  }

  /** Returns the status, or 0 if there was none in time. */
  final CompletableFuture<Integer> ask(String address, Duration patience) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://" + address)).timeout(patience).build();
    return client
        .sendAsync(request, BodyHandlers.discarding())
        .handle((response, failure) -> failure == null ? response.statusCode() : 0);
  }

  @Override
  public final void close() {
    timer.shutdownNow();
    origins.forEach(DemoOrigin::close);
  }
}
