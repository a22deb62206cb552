package io.evenkeel.netty.internal.access;

import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.internal.message.ProxyError;
import org.jspecify.annotations.Nullable;

/** Hears what happens to one exchange or connection, on its event loop. */
public interface Recorder {
  /** For when nobody listens: it reads no clock and keeps nothing. */
  Recorder OFF = new Recorder() {};

  default void routed(String route, @Nullable AccessListener listener) {}

  default void tried(String pool, @Nullable Upstream upstream, int attempts) {}

  default void connected() {}

  default void responded(int status) {}

  default void received(long bytes) {}

  default void sent(long bytes) {}

  /** The first failure stands, since later ones follow from it. Null is no failure. */
  default void failed(@Nullable ProxyError error) {}

  /** Tells the listeners. Whatever is said afterwards is ignored. */
  default void end() {}
}
