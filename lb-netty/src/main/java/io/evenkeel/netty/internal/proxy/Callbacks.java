package io.evenkeel.netty.internal.proxy;

import static java.util.Objects.requireNonNull;

import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.internal.message.Headers;
import io.evenkeel.netty.internal.message.Statuses;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The callbacks that one request's filters have registered, for the choice of a backend, for the
 * response's head and for the end of the exchange. Confined to the client's event loop.
 */
final class Callbacks {
  private static final Logger LOG = LoggerFactory.getLogger(Callbacks.class);

  private final List<Consumer<Backend>> beforeForward = new ArrayList<>(0);
  private final List<Consumer<HttpResponse>> onResponse = new ArrayList<>(0);
  private final List<Runnable> beforeLastByte = new ArrayList<>(0);
  private final List<Runnable> onEnd = new ArrayList<>(0);

  void onResponse(Consumer<HttpResponse> change) {
    onResponse.add(requireNonNull(change));
  }

  void afterResponseCallbacks(Consumer<HttpResponse> change) {
    onResponse.add(0, change);
  }

  void beforeForward(Consumer<Backend> action) {
    beforeForward.add(action);
  }

  void beforeLastByte(Runnable action) {
    beforeLastByte.add(action);
  }

  void onEnd(Runnable action) {
    onEnd.add(requireNonNull(action));
  }

  /**
   * Applies the response callbacks, the last added first. If one throws, it is dropped and this
   * returns false. The caller must then replace the response with an error response, to which all
   * the other callbacks are applied.
   */
  boolean change(HttpResponse response, String route) {
    if (onResponse.isEmpty()) {
      return true;
    }
    Headers.keep(response.headers());
    Framing before = Framing.of(response.headers());
    for (int index = onResponse.size() - 1; index >= 0; index--) {
      try {
        HttpResponseStatus status = response.status();
        onResponse.get(index).accept(response);
        requireSameFraming(status, response.status());
      } catch (RuntimeException | Error failure) {
        LOG.warn("A filter failed on a response of route {}", route, failure);
        onResponse.remove(index);
        return false;
      }
    }
    onResponse.clear();
    before.restore(response.headers());
    return true;
  }

  private static void requireSameFraming(HttpResponseStatus before, HttpResponseStatus after) {
    if (!after.equals(before)
        && !(Statuses.allowsContent(before.code()) && Statuses.allowsContent(after.code()))) {
      throw new IllegalStateException("status " + before + " is framed unlike " + after);
    }
  }

  void runBeforeForward(Backend backend) {
    beforeForward.forEach(action -> action.accept(backend));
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
