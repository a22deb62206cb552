package io.evenkeel.netty.internal.upstream;

import static io.evenkeel.netty.internal.upstream.Blame.Charge.BY_STATUS;
import static io.evenkeel.netty.internal.upstream.Blame.Charge.FAILURE;
import static io.evenkeel.netty.internal.upstream.Blame.Charge.NONE;
import static io.evenkeel.netty.internal.upstream.Blame.Charge.TIMEOUT;
import static io.evenkeel.netty.internal.upstream.Blame.Retry.ALWAYS;
import static io.evenkeel.netty.internal.upstream.Blame.Retry.IF_HELD;
import static io.evenkeel.netty.internal.upstream.Blame.Retry.IF_IDEMPOTENT;
import static io.evenkeel.netty.internal.upstream.Blame.Retry.IF_POLICY;
import static io.evenkeel.netty.internal.upstream.Blame.Retry.NEVER;
import static io.evenkeel.netty.internal.upstream.Blame.Retry.RECONNECT;

import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.stream.Cause;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The one place that decides what the end of an attempt means: for the upstream's health, for a
 * retry, and for the client. The manual's page on the architecture shows this table.
 */
public final class Blame {
  /** What the pool is told of the upstream. */
  public enum Charge {
    FAILURE,
    TIMEOUT,
    /** Whatever the response's status said, and nothing if there was none. */
    BY_STATUS,
    /** Nothing, unless the response's status had already said that the upstream is at fault. */
    NONE
  }

  /** Whether the request may be sent again, as long as attempts are left. */
  public enum Retry {
    NEVER,
    /** Nothing was sent, so anything may go to another upstream. */
    ALWAYS,
    /** The upstream vouches that it did nothing, so any method may go again, even to that one. */
    IF_HELD,
    /** The upstream may have acted, so only an idempotent request may go to another. */
    IF_IDEMPOTENT,
    /** As IF_IDEMPOTENT, but to the same upstream on a new connection, and under the same lease. */
    RECONNECT,
    /** As IF_IDEMPOTENT, but only if the policy asks for it and the retry budget allows. */
    IF_POLICY
  }

  /**
   * One cell of the table.
   *
   * @param error the status, and the words for Proxy-Status and the log; null if nothing went wrong
   */
  public record Verdict(Charge charge, Retry retry, @Nullable ProxyError error) {
    /** The outcome for the lease, given what the status said, or CANCELLED if there was none. */
    public Outcome outcome(Outcome byStatus) {
      return switch (charge) {
        case FAILURE -> Outcome.FAILURE;
        case TIMEOUT -> Outcome.TIMEOUT;
        case BY_STATUS -> byStatus;
        case NONE -> byStatus.isFault() ? byStatus : Outcome.CANCELLED;
      };
    }
  }

  /** Indexed by the ordinals of the cause and the state, so that a lookup allocates nothing. */
  private static final Verdict[][] TABLE =
      Arrays.stream(Cause.values())
          .map(
              cause ->
                  Arrays.stream(AttemptState.values())
                      .map(state -> judge(cause, state))
                      .toArray(Verdict[]::new))
          .toArray(Verdict[][]::new);

  private Blame() {}

  @SuppressWarnings("EnumOrdinal") // the table is built from the same ordinals
  public static Verdict of(Cause cause, AttemptState state) {
    return TABLE[cause.ordinal()][state.ordinal()];
  }

  /** The error for work that ends while it has no attempt. */
  public static @Nullable ProxyError errorOf(Cause cause) {
    return of(cause, AttemptState.QUEUED).error();
  }

  private static Verdict judge(Cause cause, AttemptState state) {
    Verdict row = row(cause, state);
    return switch (state) {
      case QUEUED -> new Verdict(NONE, NEVER, row.error);
      case CONNECTING, SENT -> row;
      case RESPONDING -> new Verdict(row.charge, NEVER, row.error);
      // The upstream has done its job. Many servers then hang up with a reset.
      case ANSWERED, ENDED -> new Verdict(BY_STATUS, NEVER, row.error);
    };
  }

  private static Verdict row(Cause cause, AttemptState state) {
    Retry ifUnsent = state == AttemptState.CONNECTING ? ALWAYS : NEVER;
    boolean responding = state == AttemptState.RESPONDING;
    ProxyError lost = responding ? ProxyError.RESPONSE_INCOMPLETE : ProxyError.CONNECTION_LOST;
    return switch (cause) {
      case COMPLETED, RESPONSE_DISCARDED -> new Verdict(BY_STATUS, NEVER, null);

      case CANCELLED -> new Verdict(NONE, NEVER, ProxyError.CANCELLED);
      case EVICTED -> new Verdict(NONE, NEVER, ProxyError.EVICTED);
      case IDLE_TIMEOUT -> new Verdict(NONE, NEVER, ProxyError.IDLE_TIMEOUT);
      case DEADLINE_PASSED -> new Verdict(NONE, NEVER, ProxyError.DEADLINE_PASSED);
      case OUT_OF_MEMORY -> new Verdict(NONE, NEVER, ProxyError.OUT_OF_MEMORY);
      case OUT_OF_SOCKETS -> new Verdict(NONE, ifUnsent, ProxyError.OUT_OF_SOCKETS);
      case INTERNAL_ERROR -> new Verdict(NONE, ifUnsent, ProxyError.INTERNAL);
      case NO_UPSTREAM -> new Verdict(NONE, NEVER, ProxyError.NO_UPSTREAM);
      case OVERLOAD -> new Verdict(NONE, NEVER, ProxyError.OVERLOAD);

      case NAME_NOT_RESOLVED -> new Verdict(FAILURE, ifUnsent, ProxyError.NAME_NOT_RESOLVED);
      case CONNECT_REFUSED -> new Verdict(FAILURE, ifUnsent, ProxyError.CONNECT_REFUSED);
      case UNROUTABLE -> new Verdict(FAILURE, ifUnsent, ProxyError.UNROUTABLE);
      case LOOP -> new Verdict(FAILURE, ifUnsent, ProxyError.LOOP);
      case CONNECT_TIMEOUT -> new Verdict(FAILURE, ifUnsent, ProxyError.CONNECT_TIMEOUT);
      case TLS_UNTRUSTED -> new Verdict(FAILURE, ifUnsent, ProxyError.TLS_UNTRUSTED);
      case TLS_FAILED -> new Verdict(FAILURE, ifUnsent, ProxyError.TLS_FAILED);

      case NOT_PROCESSED -> new Verdict(NONE, IF_HELD, ProxyError.NOT_PROCESSED);
      case STREAM_CANCELLED -> new Verdict(NONE, NEVER, ProxyError.STREAM_CANCELLED);
      case CONNECTION_LOST -> new Verdict(FAILURE, IF_IDEMPOTENT, lost);
      case STALE_CONNECTION -> new Verdict(NONE, RECONNECT, lost);
      case LOSS_ALREADY_REPORTED, HEAD_TOO_LARGE -> new Verdict(NONE, IF_IDEMPOTENT, lost);
      case UPGRADE_FAILED -> new Verdict(NONE, NEVER, ProxyError.UPGRADE_FAILED);
      case INCOMPLETE -> new Verdict(FAILURE, NEVER, ProxyError.RESPONSE_INCOMPLETE);
      case MALFORMED -> new Verdict(FAILURE, ifUnsent, ProxyError.RESPONSE_MALFORMED);

      case RESPONSE_TIMEOUT -> new Verdict(TIMEOUT, IF_POLICY, ProxyError.RESPONSE_TIMEOUT);
      case QUIET_STREAM -> new Verdict(NONE, NEVER, ProxyError.RESPONSE_TIMEOUT);
      case DEADLINE_MISSED ->
          new Verdict(responding ? NONE : TIMEOUT, NEVER, ProxyError.DEADLINE_PASSED);
    };
  }
}
