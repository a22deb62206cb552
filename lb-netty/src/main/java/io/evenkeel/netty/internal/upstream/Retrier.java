package io.evenkeel.netty.internal.upstream;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.call.internal.Repeats;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.netty.internal.access.Recorder;
import io.evenkeel.netty.internal.channel.SharedTimer;
import io.evenkeel.netty.internal.dial.Caller;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.stream.Cause;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Starts the attempts of one request or TCP connection, and takes the first good response. Several
 * attempts may be open at once, until it commits to one. Confined to the target's event loop.
 */
public final class Retrier extends Repeats implements Attempt.Owner {
  /** The request or TCP connection. It may be called before {@link #start} returns. */
  public interface Owner {
    /** On whose behalf a new connection is opened. */
    Caller caller();

    /** The owner must send its request on the attempt, or begin its relay. */
    void onConnected(Attempt attempt);

    /** No attempt is left, and none will be started. */
    void onFailed(ProxyError error);

    /** Whether all that has been sent so far could be sent again. */
    boolean canReplay();

    /** Whether it is harmless if two upstreams act on the request. */
    boolean isIdempotent();

    /** Whether the request asks for a tunnel, of which a client must not get two. */
    default boolean isUpgrade() {
      return false;
    }

    /** Whether the request is still on its way from the client, which is then the slow side. */
    default boolean isUploading() {
      return false;
    }

    /** The nanoseconds until the request's deadline, or {@link Long#MAX_VALUE} if it has none. */
    default long nanosLeft() {
      return Long.MAX_VALUE;
    }
  }

  /** A deadline beyond this is as good as none. */
  private static final long FURTHEST_DEADLINE = Duration.ofDays(1).toNanos();

  private final Target target;
  private final RetryRules rules;
  private final Recorder recorder;
  private final Owner owner;

  /**
   * Oldest first. It is replaced on each change, because a list of one is the smallest there is.
   */
  private List<Attempt> open = List.of();

  private int tries;
  private @Nullable Member lastTried;
  private @Nullable ProxyError lastError;
  private SharedTimer.@Nullable Timeout hedgeTimer;

  public Retrier(
      Target target, RetryRules rules, LeaseRequest request, Recorder recorder, Owner owner) {
    super(target.pin() == null ? request : target.pin().steer(request), rules.attempts());
    this.target = target;
    this.rules = rules;
    this.recorder = recorder;
    this.owner = owner;
  }

  public void start() {
    recorder.tried(pool().name(), null, 0);
    if (rules.needsBudget()) {
      target.backend().retryBudget.earn(target.settings().retryBudget());
    }
    newAttempt(false).start(request, request);
  }

  /** The attempts that have not ended, oldest first. */
  public List<Attempt> attempts() {
    return open;
  }

  /** The oldest attempt that has a stream, or null if all are still waiting for one. */
  public @Nullable Attempt oldestSent() {
    for (int index = 0; index < open.size(); index++) {
      if (open.get(index).stream() != null) {
        return open.get(index);
      }
    }
    return null;
  }

  /** The lease of the oldest attempt, if it has one. */
  public @Nullable Lease lease() {
    return open.isEmpty() ? null : open.get(0).lease();
  }

  @Override
  protected UpstreamPool pool() {
    return target.backend().pool();
  }

  @Override
  protected List<Lease> openLeases() {
    return open.stream().map(Attempt::lease).filter(Objects::nonNull).toList();
  }

  @Override
  protected boolean isRepeatable() {
    return owner.canReplay() && owner.isIdempotent();
  }

  private Attempt newAttempt(boolean isHedge) {
    attemptsLeft--;
    Attempt attempt = new Attempt(target, this, isHedge);
    open =
        open.isEmpty()
            ? List.of(attempt)
            : Stream.concat(open.stream(), Stream.of(attempt)).toList();
    return attempt;
  }

  // From the attempts.

  @Override
  public Caller caller() {
    return owner.caller();
  }

  @Override
  public void onLeased(Attempt attempt, Member member) {
    if (attempt.isHedge && !attempt.isReconnecting()) {
      recorder.hedged();
    } else if (lastTried != null) {
      target.backend().traffic.retriedAfter(lastTried);
    }
    lastTried = member;
    recorder.tried(pool().name(), member.upstream(), ++tries);
    scheduleHedge();
  }

  @Override
  public LeaseRequest forQueue(LeaseRequest waiting) {
    long nanos = Math.max(0, owner.nanosLeft());
    return nanos > FURTHEST_DEADLINE ? waiting : waiting.withDeadline(Duration.ofNanos(nanos));
  }

  @Override
  public void onConnected(Attempt attempt) {
    recorder.connected();
    owner.onConnected(attempt);
  }

  @Override
  public void onFailure(Attempt attempt, Cause cause) {
    Blame.Verdict verdict = Blame.of(cause, attempt.state());
    // A stale connection and the failed connect that explains it are one attempt, not two.
    attemptsLeft += attempt.isReconnecting() && attemptsLeft >= 0 ? 1 : 0;
    if (verdict.retry() == Blame.Retry.RECONNECT && mayRepeat()) {
      attemptsLeft--;
      attempt.reconnect();
      return;
    }
    if (verdict.retry() == Blame.Retry.IF_POLICY
        && rules.retriesTimeout()
        && replace(attempt, cause)) {
      return;
    }
    Lease lease = attempt.lease();
    LeaseRequest elsewhere = lease == null ? request : request.avoiding(lease.upstream());
    // After a failed try, 503 would wrongly say that no upstream could be tried.
    if (lastError == null || (cause != Cause.NO_UPSTREAM && cause != Cause.OVERLOAD)) {
      lastError = verdict.error();
    }
    // An upstream that declined in good order may get the request again if no other is free.
    request = verdict.retry() == Blame.Retry.IF_HELD ? request : elsewhere;
    end(attempt, cause);
    if (!open.isEmpty()) {
      return;
    }
    if (allows(verdict.retry())) {
      // A session is not moved by one refusal, as long as an attempt is left to go elsewhere.
      boolean stays = lease != null && attemptsLeft > 1 && request.sticksTo(lease.upstream());
      newAttempt(false).start(stays ? request : elsewhere, request);
    } else {
      stopStarting();
      owner.onFailed(requireNonNull(lastError));
    }
  }

  private boolean allows(Blame.Retry retry) {
    return switch (retry) {
      case ALWAYS, IF_HELD -> attemptsLeft > 0 && owner.canReplay();
      case IF_IDEMPOTENT -> mayRepeat();
      case NEVER, RECONNECT, IF_POLICY -> false;
    };
  }

  // Choosing the response.

  /**
   * Decides on a final head whose status the attempt has {@linkplain Attempt#judge judged}. Returns
   * true if it is the response, and otherwise ends the attempt, since another may do better.
   */
  public boolean accept(Attempt attempt, int status) {
    if (open.size() > 1 && (attempt.hasBadStatus() || rules.retriesStatus(status))) {
      request = request.avoiding(requireNonNull(attempt.lease()).upstream());
      end(attempt, Cause.RESPONSE_DISCARDED);
      return false;
    }
    if (rules.retriesStatus(status) && replace(attempt, Cause.RESPONSE_DISCARDED)) {
      return false;
    }
    attempt.reportResponse(); // first, so that the pool knows the others for losers
    commit(attempt);
    return true;
  }

  /** Cancels every other attempt, and starts no more. */
  public void commit(Attempt winner) {
    stopStarting();
    while (open.size() > 1) {
      end(open.get(open.get(0) == winner ? 1 : 0), Cause.CANCELLED);
    }
    Lease lease = winner.lease();
    if (tries > 1 && lease != null) {
      recorder.tried(pool().name(), lease.upstream(), tries);
      recorder.chose(winner.isHedge);
    }
  }

  // Further attempts that add load, and so draw on a budget.

  /** Returns false, having changed nothing, so that the client can still get what this one said. */
  private boolean replace(Attempt attempt, Cause cause) {
    Lease other = leaseForRetry(target.backend().retryBudget);
    if (other == null) {
      return false;
    }
    request = request.avoiding(requireNonNull(attempt.lease()).upstream());
    end(attempt, cause);
    newAttempt(false).start(other);
    return true;
  }

  private void scheduleHedge() {
    cancelHedge();
    Lease oldest = lease();
    long nanos = oldest == null || target.pin() != null ? -1 : nanosUntilHedge(oldest);
    if (nanos >= 0) {
      hedgeTimer = target.backend().local(target.loop()).hedgeTimer.after(nanos, this::hedge);
    }
  }

  /** Sends the request to one more upstream, while the earlier attempts go on. */
  private void hedge() {
    hedgeTimer = null;
    Lease oldest = lease();
    if (oldest == null || owner.isUpgrade()) {
      return;
    }
    Lease other = owner.isUploading() && oldestSent() != null ? null : leaseForHedge(oldest);
    if (other == null) {
      scheduleHedge();
    } else {
      newAttempt(true).start(other);
    }
  }

  // The end.

  /** Ends every attempt, and returns the error that the cause amounts to, if it is one. */
  public @Nullable ProxyError end(Cause cause) {
    stopStarting();
    ProxyError error =
        open.isEmpty() ? Blame.errorOf(cause) : Blame.of(cause, open.get(0).state()).error();
    while (!open.isEmpty()) {
      end(open.get(0), cause);
    }
    return error;
  }

  /** Ends one attempt without starting another in its place. */
  public void end(Attempt attempt, Cause cause) {
    open =
        open.size() == 1 && open.get(0) == attempt
            ? List.of()
            : open.stream().filter(other -> other != attempt).toList();
    attempt.end(cause);
  }

  private void stopStarting() {
    attemptsLeft = -1;
    cancelHedge();
  }

  private void cancelHedge() {
    if (hedgeTimer != null) {
      hedgeTimer.cancel();
      hedgeTimer = null;
    }
  }
}
