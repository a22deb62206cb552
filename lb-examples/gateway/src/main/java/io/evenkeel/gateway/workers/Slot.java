package io.evenkeel.gateway.workers;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.gateway.exit.Exit;
import io.evenkeel.gateway.server.StartException;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one worker running, on a thread of its own, until it is told to stop. */
final class Slot {
  private static final Logger LOG = LoggerFactory.getLogger(Slot.class);
  private static final int PING_SECONDS = 5;

  /** Fails if the first worker cannot start; that one is not replaced. */
  final CompletableFuture<Void> started = new CompletableFuture<>();

  /** Completes when the last worker has exited. */
  volatile CompletableFuture<Void> ended = completedFuture(null);

  private final int number;
  private final JavaCommand java;
  private final Fleet fleet;
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();

  // Guarded by this.
  private @Nullable WorkerProcess current;

  Slot(int number, JavaCommand java, Fleet fleet) {
    this.number = number;
    this.java = java;
    this.fleet = fleet;
  }

  void start() {
    ThreadFactory threads = new DefaultThreadFactory("evenkeel-slot", true);
    ended =
        CompletableFuture.runAsync(this::keepFilled, task -> threads.newThread(task).start())
            .whenComplete((done, failure) -> Exit.ifOutOfMemory(failure));
  }

  /** Sends {@code DRAIN} or {@code ABORT}, and starts no other worker. */
  synchronized void stop(Command how) {
    stopped.complete(null);
    if (current != null) {
      current.call(how);
    }
  }

  synchronized void kill() {
    if (current != null) {
      current.process.destroyForcibly();
    }
  }

  private void keepFilled() {
    BackOff backOff = new BackOff();
    while (!stopped.isDone()) {
      long birth = System.nanoTime();
      String fate;
      try {
        fate = "exited with " + runOne();
      } catch (IOException | RuntimeException failure) {
        Exit.ifOutOfMemory(failure);
        String cause = Failures.message(failure);
        if (!stopped.isDone()
            && started.completeExceptionally(
                new StartException(
                    failure instanceof IOException
                        ? "cannot start a worker: " + failure
                        : cause))) {
          return;
        }
        fate = "could not start: " + cause;
      }
      if (!stopped.isDone()) {
        long pause = backOff.after(Duration.ofNanos(System.nanoTime() - birth)).toMillis();
        LOG.warn("Worker {} {}; replacing it in {} ms", number, fate, pause);
        stopped.copy().completeOnTimeout(null, pause, MILLISECONDS).join();
      }
    }
  }

  /** Returns the worker's exit code. */
  private int runOne() throws IOException {
    WorkerProcess worker = launch();
    CompletableFuture<Process> exit = worker.process.onExit();
    try {
      fleet.join(worker);
      LOG.info("Worker {} is process {}", number, worker.process.pid());
      started.complete(null);
      while (exit.thenApply(it -> false).completeOnTimeout(true, PING_SECONDS, SECONDS).join()) {
        // A frozen worker still gets its share of the connections. Not answering gets it killed.
        worker.call(Command.IS_READY);
      }
    } finally {
      fleet.leave(worker);
      worker.process.destroyForcibly();
      exit.join();
    }
    return worker.process.exitValue();
  }

  private synchronized WorkerProcess launch() throws IOException {
    if (stopped.isDone()) {
      throw new StartException("the gateway is shutting down");
    }
    current = new WorkerProcess(number, java);
    return current;
  }
}
