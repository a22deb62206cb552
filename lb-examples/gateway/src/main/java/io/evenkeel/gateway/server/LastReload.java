package io.evenkeel.gateway.server;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How the last reload went, for {@code /status}. Thread-safe. */
public final class LastReload {
  private volatile @Nullable Map<String, Object> result;
  private volatile Runnable onSuccess = () -> {};

  public void onSuccess(Runnable action) {
    onSuccess = action;
  }

  public void succeeded() {
    result = Map.of("timeMs", System.currentTimeMillis());
    onSuccess.run();
  }

  public void failed(String why) {
    result = Map.of("timeMs", System.currentTimeMillis(), "error", why);
  }

  /** Nothing before the first. */
  public Map<String, Object> describe() {
    Map<String, Object> last = result;
    return last == null ? Map.of() : Map.of("reload", last);
  }
}
