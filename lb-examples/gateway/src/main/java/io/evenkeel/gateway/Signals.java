package io.evenkeel.gateway;

import java.lang.reflect.Proxy;
import org.slf4j.LoggerFactory;

/**
 * Handles a POSIX signal. The JDK offers only {@code sun.misc.Signal} for that, which is supported
 * but draws a compiler warning that nothing can suppress; hence the reflection.
 */
final class Signals {
  private Signals() {}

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
