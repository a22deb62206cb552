package io.evenkeel.netty.internal.proxy;

import static java.util.Objects.requireNonNull;

import io.evenkeel.netty.internal.message.Headers;
import io.evenkeel.netty.internal.message.Statuses;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one request's filters want done later: to the response's head, and at the end. */
final class Callbacks {
  private static final Logger LOG = LoggerFactory.getLogger(Callbacks.class);

  private final List<Consumer<HttpResponse>> onResponse = new ArrayList<>(0);
  private final List<Runnable> beforeLastByte = new ArrayList<>(0);
  private final List<Runnable> onEnd = new ArrayList<>(0);

  void onResponse(Consumer<HttpResponse> change) {
    onResponse.add(requireNonNull(change));
  }

  void beforeLastByte(Runnable action) {
    beforeLastByte.add(action);
  }

  void onEnd(Runnable action) {
    onEnd.add(requireNonNull(action));
  }

  /**
   * Applies the changes, the last added first. If one throws, this drops that one and returns
   * false. The caller must then discard the response, and the others are applied to its successor.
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
