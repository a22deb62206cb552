package io.evenkeel.contract;

import io.evenkeel.core.pool.UpstreamPool;
import java.time.Duration;
import java.util.concurrent.Future;

/** One way to call a service through an integration. */
public interface Client {
  /** It may be there only from the first call on. */
  UpstreamPool pool();

  /**
   * Gives the answer's text, or fails. Cancelling the future cancels the call in this client's own
   * way.
   */
  Future<String> call(Duration timeout);

  /** Waits for an answer to begin, and walks away from the rest. */
  void abandonBody() throws Exception;

  default void close() throws Exception {
    pool().close();
  }
}
