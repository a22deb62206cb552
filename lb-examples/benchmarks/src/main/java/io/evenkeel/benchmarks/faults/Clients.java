package io.evenkeel.benchmarks.faults;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;

/** One proxy's clients, which give up after a while and never retry. Confined to one event loop. */
final class Clients {
  static final double PATIENCE_SECONDS = 2;

  private static final int MOST_CONNECTIONS = 2000;

  private final Vertx vertx;
  private final HttpClient http;
  private final int port;
  private final DoubleSupplier clock;
  private final DoubleStream.Builder served = DoubleStream.builder();
  private long sent;
  private long counted;

  Clients(Vertx vertx, String address, DoubleSupplier clock) {
    this.vertx = vertx;
    this.http = vertx.createHttpClient(new PoolOptions().setHttp1MaxSize(MOST_CONNECTIONS));
    this.port = Integer.parseInt(address.substring(address.indexOf(':') + 1));
    this.clock = clock;
  }

  /** A request is timed from when it was due, so that a stall cannot hide by delaying the load. */
  void send(long number, double due, boolean counts) {
    sent++;
    counted += counts ? 1 : 0;
    http.request(HttpMethod.GET, port, "127.0.0.1", "/?n=" + number)
        .compose(request -> ask(request, due))
        .onSuccess(
            status -> {
              double took = clock.getAsDouble() - due;
              if (counts && status == 200 && took < PATIENCE_SECONDS) {
                served.add(took);
              }
            });
  }

  private Future<Integer> ask(HttpClientRequest request, double due) {
    long left = Math.round(1000 * (due + PATIENCE_SECONDS - clock.getAsDouble()));
    long timer = vertx.setTimer(Math.max(1, left), id -> request.connection().close());
    return request
        .send()
        .compose(response -> response.end().map(response.statusCode()))
        .onComplete(ended -> vertx.cancelTimer(timer));
  }

  Figures figures(double seconds, Fleet fleet) {
    return Figures.of(served.build().toArray(), counted, seconds, (double) fleet.requests() / sent);
  }
}
