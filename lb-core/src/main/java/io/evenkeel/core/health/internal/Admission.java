package io.evenkeel.core.health.internal;

import io.evenkeel.core.upstream.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * One request as its member's {@link Breaker} sees it. The pool's lease extends this class, so that
 * a request costs one object. Guarded by the pool's lock.
 */
public abstract class Admission {

  /** How far the request has come. The transitions lead only downward. */
  public enum Progress {
    GRANTED,
    /** Connected, with the connect taken as the latency. */
    RELAYING,
    RESPONDED,
    COMPLETED
  }

  protected final long grantedAt;
  protected Progress progress = Progress.GRANTED;

  final int token;
  final @Nullable String hashKey;
  private final Breaker breaker;

  /** The group of a comparison that still awaits this request's result. */
  Comparison.@Nullable Group group;

  /**
   * Whether the caller reported a connection, which is optional and so no step of the progress. It
   * is written without the lock, so that it costs an ordinary request next to nothing.
   */
  volatile boolean connected;

  protected Admission(Breaker breaker, @Nullable String hashKey, long now) {
    this.breaker = breaker;
    this.token = breaker.admit();
    this.hashKey = hashKey;
    this.grantedAt = now;
  }

  /** Makes this request's result count in a comparison. */
  public final void join(Comparison.Group group) {
    this.group = group;
    group.add();
  }

  protected final void onConnected() {
    connected = true;
  }

  protected final void onRelayStarted() {
    progress = Progress.RELAYING;
    connected = true;
    breaker.relayStarted(this);
  }

  protected final void onResponded(long now) {
    progress = Progress.RESPONDED;
    breaker.responded(this, now);
  }

  protected final void onCompleted(Outcome outcome, long now) {
    breaker.completed(this, outcome, now);
    progress = Progress.COMPLETED;
  }

  /** Ends a request that another member has served. It counts neither for nor against this one. */
  protected final void onWithdrawn() {
    breaker.withdrawn(this);
    progress = Progress.COMPLETED;
  }

  final boolean hasResponded() {
    return progress == Progress.RESPONDED;
  }
}
