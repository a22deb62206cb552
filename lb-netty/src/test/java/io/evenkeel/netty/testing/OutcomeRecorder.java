package io.evenkeel.netty.testing;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Outcome;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Wraps a pool, as a host may, to see how its leases end. */
public final class OutcomeRecorder {
  private OutcomeRecorder() {}

  public static UpstreamPool wrap(UpstreamPool pool, Consumer<Outcome> sink) {
    return forward(
        UpstreamPool.class,
        (self, method, arguments) -> {
          Object result = invoke(pool, method, arguments);
          if (result instanceof CompletableFuture<?> wait && method.getName().equals("acquire")) {
            return wrap(wait, sink);
          }
          return wrapIfLease(result, sink);
        });
  }

  private static Object wrapIfLease(Object result, Consumer<Outcome> sink) {
    return result instanceof Optional<?> found && found.orElse(null) instanceof Lease lease
        ? Optional.of(wrap(lease, sink))
        : result;
  }

  /** A dependent stage would not pass its cancellation on to the wait in the queue. */
  private static CompletableFuture<Lease> wrap(CompletableFuture<?> wait, Consumer<Outcome> sink) {
    CompletableFuture<Lease> wrapped = new CompletableFuture<>();
    wrapped.whenComplete((lease, failure) -> wait.cancel(false));
    wait.whenComplete(
        (granted, failure) -> {
          if (!(granted instanceof Lease lease)) {
            wrapped.completeExceptionally(failure);
          } else if (!wrapped.complete(wrap(lease, sink))) {
            lease.close();
          }
        });
    return wrapped;
  }

  private static Lease wrap(Lease lease, Consumer<Outcome> sink) {
    return forward(
        Lease.class,
        (self, method, arguments) -> {
          Object result = invoke(lease, method, arguments);
          switch (method.getName()) {
            case "complete" -> sink.accept((Outcome) arguments[0]);
            case "close" -> sink.accept(Outcome.CANCELLED);
            default -> {}
          }
          return wrapIfLease(result, sink);
        });
  }

  private static Object invoke(Object target, Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException thrown) {
      throw thrown.getCause();
    }
  }

  private static <T> T forward(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
