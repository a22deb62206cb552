package io.evenkeel.netty.http.internal;

import io.evenkeel.netty.access.AccessListener;

/** An exchange as the library's own filters may see it. */
public interface Observable {
  /** Tells the listener of this exchange's end, whether or not the proxy has listeners. */
  void observe(AccessListener listener);
}
