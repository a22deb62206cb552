package io.evenkeel.netty.internal.access;

import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.internal.message.ProxyError;
import org.jspecify.annotations.Nullable;

/** Records what happens to one exchange or connection. Called on its event loop. */
public interface Recorder {
  /** The recorder for a proxy without listeners. It reads no clock and keeps nothing. */
  Recorder OFF = new Recorder() {};

  default void routed(String route, @Nullable AccessListener listener) {}

  default void tried(String pool, @Nullable Upstream upstream, int attempts) {}

  /** The exchange's attributes, as they are at its end. */
  default void attributed(LeaseRequest attributes) {}

  default void hedged() {}

  /** The response is that of one of several attempts. */
  default void chose(boolean hedge) {}

  default void connected() {}

  default void responded(int status) {}

  default void received(long bytes) {}

  default void sent(long bytes) {}

  /**
   * Records a failure. Only the first is kept, since later ones follow from it. Null is ignored.
   */
  default void failed(@Nullable ProxyError error) {}

  /** Calls the listeners, once. Anything recorded afterwards is ignored. */
  default void end() {}
}
