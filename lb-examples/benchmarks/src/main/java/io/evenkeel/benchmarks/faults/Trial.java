package io.evenkeel.benchmarks.faults;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.evenkeel.benchmarks.machine.BenchmarkException;
import io.evenkeel.benchmarks.machine.Child;
import io.evenkeel.benchmarks.machine.Sandbox;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/** One fault, for several proxies at once: each has its own fleet, and gets the same requests. */
final class Trial implements AutoCloseable {
  static final int WARM_UP_SECONDS = 8;

  private static final double LATE_SECONDS = 0.05;
  private static final double REHEARSAL_LOAD = 0.3;

  private record Side(Fleet fleet, Clients clients) {}

  private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
  private final Context loop = vertx.getOrCreateContext();
  private final List<Child> processes = new ArrayList<>();
  private final Map<String, Side> sides = new LinkedHashMap<>();
  private final Fault fault;

  /** The origins are healthy until this has passed, so it starts far in the future. */
  private volatile long startedAt = System.nanoTime() + Duration.ofDays(1).toNanos();

  /** Requests after the warm-up that could not be sent on time. Confined to the event loop. */
  private long late;

  Trial(Fault fault) {
    this.fault = fault;
  }

  void add(Proxy proxy, Sandbox sandbox, String address) throws IOException, InterruptedException {
    Fleet fleet = new Fleet(vertx, fault, this::now);
    List<String> origins = onLoop(fleet::start);
    Child process = sandbox.start("proxy", proxy.launcher().command(sandbox, address, origins));
    processes.add(process);
    process.awaitAnswer(URI.create("http://" + address + "/"));
    sides.put(proxy.name(), new Side(fleet, new Clients(vertx, address, this::now)));
  }

  /** Sends a light load to healthy origins, for a proxy that is slow until its code is compiled. */
  void rehearse(int seconds) throws InterruptedException {
    double start = now();
    long sent = 0;
    for (double due = start; due < start + seconds; due += 1 / (REHEARSAL_LOAD * Fleet.CAPACITY)) {
      waitUntil(due);
      send(sent++, due);
    }
  }

  Map<String, Figures> run(int seconds) throws InterruptedException {
    SplittableRandom random = new SplittableRandom(1);
    startedAt = System.nanoTime();
    long sent = 0;
    for (double due = 0;
        due < WARM_UP_SECONDS + seconds;
        due += random.nextExponential() / (fault.load(due) * Fleet.CAPACITY)) {
      waitUntil(due);
      send(sent++, due);
    }
    waitUntil(WARM_UP_SECONDS + seconds + Clients.PATIENCE_SECONDS);
    if (onLoop(() -> Future.succeededFuture(late)) > sent / 100) {
      throw new BenchmarkException("The machine was too busy to send the requests on time.");
    }
    return onLoop(
        () -> {
          Map<String, Figures> figures = new LinkedHashMap<>();
          sides.forEach(
              (name, side) -> figures.put(name, side.clients.figures(seconds, side.fleet)));
          return Future.succeededFuture(figures);
        });
  }

  private void send(long number, double due) {
    loop.runOnContext(
        unused -> {
          late += due >= WARM_UP_SECONDS && now() - due > LATE_SECONDS ? 1 : 0;
          sides.values().forEach(side -> side.clients.send(number, due, due >= WARM_UP_SECONDS));
        });
  }

  private void waitUntil(double time) throws InterruptedException {
    NANOSECONDS.sleep((long) (1e9 * (time - now())));
  }

  private double now() {
    return (System.nanoTime() - startedAt) / 1e9;
  }

  private <T> T onLoop(Supplier<Future<T>> task) {
    Promise<T> result = Promise.promise();
    loop.runOnContext(
        unused -> Future.succeededFuture().compose(none -> task.get()).onComplete(result));
    return result.future().await();
  }

  @Override
  public void close() {
    processes.forEach(Child::close);
    vertx.close().await();
  }
}
