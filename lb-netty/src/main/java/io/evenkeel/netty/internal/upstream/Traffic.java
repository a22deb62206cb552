package io.evenkeel.netty.internal.upstream;

import java.util.concurrent.atomic.LongAdder;

/** The connections, bytes and retries of one upstream, or of a whole backend. Thread-safe. */
public final class Traffic {
  public final LongAdder opened = new LongAdder();
  public final LongAdder open = new LongAdder();
  public final LongAdder sent = new LongAdder();
  public final LongAdder received = new LongAdder();
  public final LongAdder retries = new LongAdder();
}
