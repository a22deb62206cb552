package io.evenkeel.gateway;

import java.lang.reflect.Proxy;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/**
 * Handles POSIX signals. The JDK offers only {@code sun.misc.Signal} for that, which is supported
 * but draws a compiler warning that nothing can suppress; hence the reflection.
 */
final class Signals {
  private final CompletableFuture<Void> stop = new CompletableFuture<>();
  private final CompletableFuture<Void> stopNow = new CompletableFuture<>();
  private final CompletableFuture<Runnable> reload = new CompletableFuture<>();

  private Signals() {}

  /** From now on SIGTERM, SIGINT and SIGHUP are remembered until somebody asks for them. */
  static Signals listen() {
    Signals signals = new Signals();
    on("TERM", signals::stop);
    on("INT", signals::stop);
    on("HUP", () -> signals.reload.thenAccept(Runnable::run));
    return signals;
  }

  /** As a first signal to stop. */
  void requestStop() {
    stop.complete(null);
  }

  boolean isStopping() {
    return stop.isDone();
  }

  private void stop() {
    if (!stop.complete(null)) {
      stopNow.complete(null);
    }
  }

  void onHangUp(Runnable action) {
    reload.complete(action);
  }

  /** Throws what the work fails with, unless a signal to stop comes first. */
  void awaitUnlessStopped(CompletableFuture<Void> work) {
    try {
      CompletableFuture.anyOf(stop, work).join();
    } catch (CompletionException failure) {
      throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
    }
  }

  /** Waits for a signal to stop, and then for the drain or a second signal. */
  void awaitStop(Supplier<CompletableFuture<Void>> drain) {
    stop.join();
    CompletableFuture.anyOf(drain.get(), stopNow).join();
  }

  /** The action runs on a thread of its own. */
  static void on(String name, Runnable action) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      Object run =
          Proxy.newProxyInstance(
              Signals.class.getClassLoader(),
              new Class<?>[] {handler},
              (self, method, arguments) -> {
                action.run();
                return null;
              });
      signal
          .getMethod("handle", signal, handler)
          .invoke(null, signal.getConstructor(String.class).newInstance(name), run);
    } catch (ReflectiveOperationException failure) {
      LoggerFactory.getLogger(Signals.class).warn("Cannot handle SIG{} here", name);
    }
  }
}
