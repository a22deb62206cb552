package io.evenkeel.netty.http.internal;

import static java.util.Objects.requireNonNull;

import io.evenkeel.netty.internal.message.Headers;
import io.evenkeel.netty.internal.message.Statuses;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one request's filters want done later: to the response's head, and at the end. */
final class Callbacks {
  private static final Logger LOG = LoggerFactory.getLogger(Callbacks.class);

  private @Nullable Consumer<HttpResponse> onResponse;
  private @Nullable List<Runnable> onEnd;

  /** The change that is added last runs first. */
  void onResponse(Consumer<HttpResponse> change) {
    onResponse = onResponse == null ? requireNonNull(change) : change.andThen(onResponse);
  }

  void onEnd(Runnable action) {
    onEnd = onEnd == null ? new ArrayList<>(2) : onEnd;
    onEnd.add(requireNonNull(action));
  }

  /** Changes the first head that it is given. Returns false if a filter threw. */
  boolean change(HttpResponse response, String route) {
    Consumer<HttpResponse> change = onResponse;
    if (change == null) {
      return true;
    }
    onResponse = null;
    Headers.keep(response.headers());
    Framing before = Framing.of(response.headers());
    try {
      HttpResponseStatus status = response.status();
      change.accept(response);
      if (!response.status().equals(status)
          && !(Statuses.allowsContent(status.code())
              && Statuses.allowsContent(response.status().code()))) {
        throw new IllegalStateException(
            "status " + status + " is framed unlike " + response.status());
      }
      before.restore(response.headers());
      return true;
    } catch (RuntimeException | Error failure) {
      LOG.warn("A filter failed on a response of route {}", route, failure);
      return false;
    }
  }

  /** Later calls do nothing. */
  void end() {
    List<Runnable> actions = onEnd;
    onEnd = null;
    if (actions != null) {
      actions.forEach(Callbacks::runQuietly);
    }
  }

  private static void runQuietly(Runnable action) {
    try {
      action.run();
    } catch (RuntimeException | Error failure) {
      LOG.warn("A filter failed at the end of an exchange", failure);
    }
  }
}
