package io.evenkeel.netty.internal.proxy;

import static java.util.Objects.requireNonNull;

import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.exchange.UpstreamRequest;
import io.evenkeel.netty.internal.body.ResponseStep;
import io.evenkeel.netty.internal.upstream.PoolBackend;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The callbacks that one request's filters have registered, for the choice of a backend, for each
 * attempt, for the response and for the end of the exchange. Confined to the client's event loop.
 */
final class Callbacks {
  private static final Logger LOG = LoggerFactory.getLogger(Callbacks.class);

  /** They run from the last to the first. */
  final List<ResponseStep> responseSteps = new ArrayList<>(0);

  final List<Consumer<UpstreamRequest>> attemptHooks = new ArrayList<>(0);
  final List<PoolBackend> mirrors = new ArrayList<>(0);
  @Nullable Filter fallback;

  private final List<Consumer<Backend>> beforeForward = new ArrayList<>(0);

  private final List<Runnable> beforeLastByte = new ArrayList<>(0);
  private final List<Runnable> onEnd = new ArrayList<>(0);

  void beforeForward(Consumer<Backend> action) {
    beforeForward.add(action);
  }

  void beforeLastByte(Runnable action) {
    beforeLastByte.add(action);
  }

  void onEnd(Runnable action) {
    onEnd.add(requireNonNull(action));
  }

  void runBeforeForward(Backend backend) {
    beforeForward.forEach(action -> action.accept(backend));
    beforeForward.clear();
  }

  void runBeforeLastByte() {
    runOnce(beforeLastByte);
  }

  void runAtEnd() {
    runOnce(beforeLastByte);
    runOnce(onEnd);
  }

  private static void runOnce(List<Runnable> actions) {
    for (int index = 0; index < actions.size(); index++) {
      try {
        actions.get(index).run();
      } catch (RuntimeException | Error failure) {
        LOG.warn("A filter failed at the end of an exchange", failure);
      }
    }
    actions.clear();
  }
}
