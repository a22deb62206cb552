package io.evenkeel.benchmarks.faults;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;

/**
 * One proxy's origins. Each has a few workers that wait instead of computing, and a queue without a
 * bound. An origin works on a request even if its client has left. Confined to one event loop.
 */
final class Fleet {
  static final int ORIGINS = 8;
  static final int WORKERS = 4;
  static final double MEAN_SECONDS = 0.1;
  static final double SIGMA = 0.5;
  static final double CAPACITY = ORIGINS * WORKERS / MEAN_SECONDS;

  private final Vertx vertx;
  private final Fault fault;
  private final DoubleSupplier clock;
  private long requests;

  Fleet(Vertx vertx, Fault fault, DoubleSupplier clock) {
    this.vertx = vertx;
    this.fault = fault;
    this.clock = clock;
  }

  /** Returns the origins' addresses. */
  Future<List<String>> start() {
    List<Future<String>> addresses =
        IntStream.range(0, ORIGINS)
            .mapToObj(
                index ->
                    vertx
                        .createHttpServer()
                        .requestHandler(new Origin(index)::accept)
                        .listen(0, "127.0.0.1")
                        .map(server -> "127.0.0.1:" + server.actualPort()))
            .toList();
    return Future.all(addresses).map(all -> all.list());
  }

  /** How many requests the origins have been sent, not counting probes. */
  long requests() {
    return requests;
  }

  private final class Origin {
    private final int index;
    private final Deque<Runnable> waiting = new ArrayDeque<>();
    private int busy;

    Origin(int index) {
      this.index = index;
    }

    void accept(HttpServerRequest request) {
      String number = request.getParam("n");
      if (number == null) {
        whenRunning(() -> answer(request, 200));
        return;
      }
      requests++;
      // A request takes as long at this origin whichever proxy sent it.
      SplittableRandom random = new SplittableRandom(Long.parseLong(number) * ORIGINS + index);
      if (random.nextDouble() < fault.failureRate(index, clock.getAsDouble())) {
        answer(request, 503);
        return;
      }
      double seconds = MEAN_SECONDS * Math.exp(SIGMA * (random.nextGaussian() - SIGMA / 2));
      waiting.add(() -> work(request, seconds));
      startNext();
    }

    private void startNext() {
      if (busy < WORKERS && !waiting.isEmpty()) {
        busy++;
        whenRunning(waiting.remove());
      }
    }

    private void work(HttpServerRequest request, double seconds) {
      Runnable finish =
          () -> {
            busy--;
            answer(request, 200);
            startNext();
          };
      after(seconds * fault.slowness(index, clock.getAsDouble()), () -> whenRunning(finish));
    }

    private void whenRunning(Runnable step) {
      double stopped = fault.stoppedFor(index, clock.getAsDouble());
      if (stopped > 0) {
        after(stopped, step);
      } else {
        step.run();
      }
    }

    private void after(double seconds, Runnable step) {
      vertx.setTimer(Math.max(1, Math.round(seconds * 1000)), timer -> step.run());
    }

    private static void answer(HttpServerRequest request, int status) {
      if (!request.response().closed()) {
        request.response().setStatusCode(status).end();
      }
    }
  }
}
