package io.evenkeel.netty.internal.upstream;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.evenkeel.core.internal.Text;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.pool.NoUpstreamException;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.internal.access.Recorder;
import io.evenkeel.netty.internal.dial.Caller;
import io.evenkeel.netty.internal.dial.SocketDialer;
import io.evenkeel.netty.internal.http2.Http2ClientConnection;
import io.evenkeel.netty.internal.message.ProxyError;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds an upstream and a connection for one request or relay, and tries again where allowed. It
 * owns the lease. Confined to the client's event loop.
 */
public final class Placement {
  private static final Logger LOG = LoggerFactory.getLogger(Placement.class);

  /** Hears exactly one answer to each search, possibly before the call that began it returns. */
  public interface Owner {
    void connected(Connection connection);

    /** The placement has finished, and holds nothing. */
    void failed(ProxyError error);

    /** The work must be cut now. The owner then finishes the placement, as on any ending. */
    void evicted();
  }

  // Owned by Placements.
  @Nullable Placement previous;
  @Nullable Placement next;

  private final PoolBackend backend;
  private final BackendSettings settings;
  private final PoolBackend.Local local;
  private final ConnectionPools stock;
  private final Channel client;

  private final boolean forRelay;
  private final Owner owner;
  private final Recorder recorder;

  private LeaseRequest request;
  private int headSize;
  private boolean alone;
  private int attemptsLeft;
  private int tries;
  private @Nullable Member lastTried;
  private @Nullable Lease lease;
  private @Nullable Future<?> pending;
  private @Nullable ProxyError lastError;
  private @Nullable Future<?> ageLimit;
  private boolean finished;

  public Placement(
      PoolBackend backend,
      Channel client,
      LeaseRequest request,
      boolean forRelay,
      Recorder recorder,
      Owner owner) {
    this.backend = backend;
    this.client = client;

    this.request = request;
    this.forRelay = forRelay;
    this.owner = owner;
    this.recorder = recorder;
    this.settings = backend.settings();
    this.local = backend.local(client.eventLoop());
    this.stock = local.stock(settings.dialer());
  }

  /** The backend's settings as they were when this began. */
  public BackendSettings settings() {
    return settings;
  }

  /** An HTTP/2 head that an upstream might choke on gets a connection of its own. */
  public void setHeadSize(long bytes) {
    headSize = (int) Math.min(bytes, Integer.MAX_VALUE);
  }

  /** Whether the current connection is such a one, so that its loss may be the request's doing. */
  public boolean isAlone() {
    return alone;
  }

  public void start(RetryRules retry) {
    local.placements.add(this);
    recorder.tried(backend.pool().name(), null, 0);
    attemptsLeft = retry.attempts();
    if (retry.needsBudget()) {
      backend.budget.earn(settings.retryBudget());
    }
    attempt(request);
  }

  public @Nullable Lease lease() {
    return lease;
  }

  private void attempt(LeaseRequest firstChoice) {
    attemptsLeft--;
    Lease granted;
    try {
      granted = backend.pool().tryAcquire(firstChoice).orElse(null);
      if (granted == null) {
        waitFor(backend.pool().acquire(request, client.eventLoop()));
        return;
      }
    } catch (RuntimeException strategyFailure) {
      refused(strategyFailure);
      return;
    }
    leased(granted);
  }

  /** Tells the pool that the upstream has begun a good answer. */
  public void responded() {
    if (lease != null) {
      lease.responded();
    }
  }

  /** Holds the failure against the upstream, and tries another if any attempt is left. */
  public void retryElsewhere(Outcome outcome, ProxyError error) {
    Lease failed = requireNonNull(lease);
    lease = null;
    failed.complete(outcome);
    lastError = error;
    if (attemptsLeft > 0) {
      request = request.avoiding(failed.upstream());
      attempt(request);
    } else {
      fail(error);
    }
  }

  /** Tries the same upstream on a new connection, after a kept one turned out to be closed. */
  public void retryStale() {
    if (attemptsLeft > 0) {
      Member same = requireNonNull(lease).member();
      countTry(same);
      dial(same, true);
    } else {
      fail(ProxyError.CONNECTION_LOST);
    }
  }

  /**
   * After an upstream declined a request in good order: tries another if there is one, else the
   * same.
   */
  public void retryAnywhere() {
    Lease declined = requireNonNull(lease);
    lease = null;
    declined.close();
    lastError = ProxyError.NOT_PROCESSED;
    if (attemptsLeft == 0) {
      fail(ProxyError.NOT_PROCESSED);
    } else {
      attempt(request.avoiding(declined.upstream()));
    }
  }

  /**
   * Moves on to another upstream, if one is free now and the attempts and the budget allow.
   * Otherwise nothing changes, so that the client can still be given what this upstream said.
   *
   * @param leave lets go of the current upstream
   */
  public boolean retryOnBudget(Outcome outcome, Runnable leave) {
    Lease current = requireNonNull(lease);
    if (attemptsLeft == 0 || !backend.budget.spend()) {
      return false;
    }
    LeaseRequest elsewhere = request.avoiding(current.upstream());
    Lease other = null;
    try {
      other = backend.pool().tryAcquire(elsewhere).orElse(null);
    } catch (RuntimeException strategyFailure) {
      LOG.warn("Pool {} failed to choose an upstream", backend.pool().name(), strategyFailure);
    }
    if (other == null) {
      backend.budget.refund();
      return false;
    }
    attemptsLeft--;
    request = elsewhere;
    leave.run();
    current.complete(outcome);
    leased(other);
    return true;
  }

  /** Starts the maximum age, if there is one, of a connection that now only relays bytes. */
  public void beginRelay() {
    responded();
    if (settings.maxAgeNanos() > 0) {
      long age = (long) (settings.maxAgeNanos() * ThreadLocalRandom.current().nextDouble(0.8, 1));
      ageLimit = client.eventLoop().schedule(this::evict, age, NANOSECONDS);
    }
  }

  void evict() {
    owner.evicted();
  }

  /** Completes the lease, and abandons any wait. Later calls do nothing. */
  public void finish(Outcome outcome) {
    if (finished) {
      return;
    }
    finished = true;
    local.placements.remove(this);
    if (ageLimit != null) {
      ageLimit.cancel(false);
    }
    if (pending != null) {
      pending.cancel(false);
    }
    if (lease != null) {
      lease.complete(outcome);
      lease = null;
    }
  }

  private void waitFor(CompletableFuture<Lease> wait) {
    pending = wait;
    EventLoop loop = client.eventLoop();
    wait.whenComplete(
        (granted, failure) -> {
          if (loop.inEventLoop()) {
            waited(granted, failure);
          } else {
            loop.execute(() -> waited(granted, failure)); // a host's own pool may answer anywhere
          }
        });
  }

  private void waited(@Nullable Lease granted, @Nullable Throwable failure) {
    pending = null;
    if (granted == null) {
      // A host's wrapper of the pool may hand on a dependent stage, which wraps the refusal.
      refused(
          requireNonNull(
              failure instanceof CompletionException && failure.getCause() != null
                  ? failure.getCause()
                  : failure));
    } else if (finished) {
      granted.close();
    } else {
      leased(granted);
    }
  }

  private void refused(Throwable failure) {
    if (finished) {
      return;
    }
    if (!(failure instanceof NoUpstreamException none)) {
      LOG.warn("Pool {} failed to choose an upstream", backend.pool().name(), failure);
      fail(ProxyError.INTERNAL);
    } else if (lastError != null) {
      fail(lastError); // 503 would say that none could be tried
    } else {
      fail(none.isOverload() ? ProxyError.OVERLOAD : ProxyError.NO_UPSTREAM);
    }
  }

  private void leased(Lease granted) {
    lease = granted;
    countTry(granted.member());
    Connection kept = stock.shelf(granted.member()).take(forRelay);
    boolean fits =
        kept != null
            && (headSize == 0 || Http2ClientConnection.of(kept.channel()).takesHeadOf(headSize));
    alone = !fits && (kept != null || headSize > Http2ClientConnection.USUAL_HEAD_LIMIT);
    if (kept != null && fits) {
      owner.connected(kept);
    } else {
      dial(granted.member(), false);
    }
  }

  private void countTry(Member member) {
    if (lastTried != null) {
      backend.traffic.retriedAfter(lastTried);
    }
    lastTried = member;
    recorder.tried(backend.pool().name(), member.upstream(), ++tries);
  }

  private void dial(Member member, boolean again) {
    ConnectionPool shelf = stock.shelf(member);
    io.netty.util.concurrent.Future<Channel> dial = shelf.open(Caller.of(client), alone);
    pending = dial;
    dial.addListener(
        done -> {
          pending = null;
          if (!dial.isSuccess()) {
            dialFailed(member, dial.cause());
          } else if (finished) {
            shelf.adopt(dial.getNow(), alone).giveUp();
          } else {
            // A stale socket and the refusal that explains it are one attempt, not two.
            attemptsLeft -= again ? 1 : 0;
            owner.connected(shelf.adopt(dial.getNow(), alone));
          }
        });
  }

  private void dialFailed(Member member, Throwable cause) {
    if (finished) {
      return;
    }
    LOG.debug("Cannot connect to {}: {}", member.upstream(), Text.of(cause));
    ProxyError error = SocketDialer.classify(cause);
    boolean ours = error == ProxyError.OUT_OF_SOCKETS || error == ProxyError.INTERNAL;
    retryElsewhere(ours ? Outcome.CANCELLED : Outcome.FAILURE, error);
  }

  private void fail(ProxyError error) {
    finish(Outcome.CANCELLED);
    owner.failed(error);
  }
}
