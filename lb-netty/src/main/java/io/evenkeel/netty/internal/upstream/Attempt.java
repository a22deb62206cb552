package io.evenkeel.netty.internal.upstream;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.evenkeel.core.internal.Text;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.pool.NoUpstreamException;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.LoadReport;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.internal.channel.FailureLog;
import io.evenkeel.netty.internal.channel.IntrusiveList;
import io.evenkeel.netty.internal.dial.Caller;
import io.evenkeel.netty.internal.dial.SocketDialer;
import io.evenkeel.netty.internal.http2.Http2ClientConnection;
import io.evenkeel.netty.internal.message.Orca;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.stream.Cause;
import io.evenkeel.netty.internal.stream.ClientStream;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One try at one upstream. It owns its lease, its connection and its stream, and gives them all up
 * in {@link #end}. Confined to the target's event loop.
 */
public final class Attempt extends IntrusiveList.Node<Attempt> implements ClientStream.Listener {
  private static final Logger LOG = LoggerFactory.getLogger(Attempt.class);
  private static final Set<Cause> UNBLAMED_FAILURES =
      EnumSet.of(
          Cause.OUT_OF_SOCKETS,
          Cause.STREAM_CANCELLED,
          Cause.HEAD_TOO_LARGE,
          Cause.UPGRADE_FAILED,
          Cause.LOOP);

  /** Whoever started the attempt. It may be called before the call that began a step returns. */
  interface Owner {
    /** On whose behalf a new connection is opened. */
    Caller caller();

    void onLeased(Attempt attempt, Member member);

    /** The request as it should wait in the queue, which is with its deadline if it has one. */
    LeaseRequest forQueue(LeaseRequest request);

    /** The owner must now {@linkplain #send send} a request, or begin a relay, or end it. */
    void onConnected(Attempt attempt);

    /**
     * The attempt cannot go on. The owner must end it, or have it {@linkplain #reconnect
     * reconnect}.
     */
    void onFailure(Attempt attempt, Cause cause);
  }

  /** Hears the response. Only an attempt whose final head was taken goes on to content. */
  public interface Receiver {
    void onInterim(Attempt attempt, HttpResponse head);

    void onResponseHead(Attempt attempt, HttpResponse head, boolean hasBody);

    void onResponseContent(Attempt attempt, HttpContent content);

    void onResponseReadComplete();

    void onUpstreamWritable();
  }

  private final Target target;
  private final Owner owner;
  private final PoolBackend.Local local;
  final boolean isHedge;

  private AttemptState state = AttemptState.QUEUED;
  private @Nullable Lease lease;
  private int connectionsUsed;

  /** Set only between connecting and handing it to a stream's codec or a relay. */
  private @Nullable Connection unused;

  private @Nullable Connection connection;
  private @Nullable ClientStream stream;
  private @Nullable Receiver receiver;

  /** The wait for a lease or a connection, or a relay's age limit. */
  private @Nullable Future<?> pending;

  private @Nullable Consumer<Outcome> observer;
  private @Nullable Throwable dialFailure;

  /** What the response's status says of the upstream. CANCELLED until there is one. */
  private Outcome byStatus = Outcome.CANCELLED;

  Attempt(Target target, Owner owner, boolean isHedge) {
    this.isHedge = isHedge;
    this.target = target;
    this.owner = owner;
    this.local = target.backend().local(target.loop());
  }

  public AttemptState state() {
    return state;
  }

  /** Null while it is queued, and once it has ended. */
  public @Nullable Lease lease() {
    return lease;
  }

  /** Null unless a request has been sent, and the stream has not ended or become a tunnel. */
  public @Nullable ClientStream stream() {
    return stream;
  }

  /** Tells the listener how the request that is about to be sent has fared. */
  public void observe(Consumer<Outcome> listener) {
    observer = observer == null ? listener : observer.andThen(listener);
  }

  private void tellObserver(Outcome outcome) {
    Consumer<Outcome> told = observer;
    observer = null;
    if (told != null) {
      told.accept(outcome);
    }
  }

  // The lease.

  /** Takes a lease that suits the first request at once, or else queues with the second. */
  void start(LeaseRequest firstChoice, LeaseRequest request) {
    local.attempts.add(this);
    UpstreamPool pool = target.backend().pool();
    Lease granted;
    try {
      granted = pool.tryAcquire(firstChoice).orElse(null);
      if (granted == null) {
        await(pool.acquire(owner.forQueue(request), target.loop()));
        return;
      }
    } catch (RuntimeException strategyFailure) {
      onRefused(strategyFailure);
      return;
    }
    onLeased(granted);
  }

  /** Starts with a lease that the caller has got. */
  void start(Lease granted) {
    local.attempts.add(this);
    onLeased(granted);
  }

  private void await(CompletableFuture<Lease> wait) {
    pending = wait;
    wait.whenComplete(
        (granted, failure) -> {
          // An application's own pool may answer on any thread.
          if (target.loop().inEventLoop()) {
            onWaitOver(granted, failure);
          } else {
            target.loop().execute(() -> onWaitOver(granted, failure));
          }
        });
  }

  private void onWaitOver(@Nullable Lease granted, @Nullable Throwable failure) {
    pending = null;
    if (granted == null) {
      // An application's wrapper of the pool may return a dependent stage, which wraps the refusal.
      boolean wrapped = failure instanceof CompletionException && failure.getCause() != null;
      onRefused(requireNonNull(wrapped ? requireNonNull(failure).getCause() : failure));
    } else if (state == AttemptState.ENDED) {
      granted.close();
    } else {
      onLeased(granted);
    }
  }

  private void onRefused(Throwable failure) {
    if (state == AttemptState.ENDED) {
      return;
    }
    if (failure instanceof NoUpstreamException none) {
      fail(none.isOverload() ? Cause.OVERLOAD : Cause.NO_UPSTREAM);
    } else {
      LOG.warn("Pool {} failed to choose an upstream", target.backend().pool().name(), failure);
      fail(Cause.INTERNAL_ERROR);
    }
  }

  // The connection.

  private void onLeased(Lease granted) {
    lease = granted;
    state = AttemptState.CONNECTING;
    owner.onLeased(this, granted.member());
    ConnectionPool connections = connectionsTo(granted.member());
    if (target.use() == Target.Use.WEBSOCKET) {
      connect(connections, Connection.History.FOR_WEBSOCKET);
      return;
    }
    Connection idle = target.pin() == null ? null : target.pin().take(connections);
    idle = idle != null ? idle : connections.take(target.use() == Target.Use.RELAY);
    if (idle != null && idle.takesHeadOf(target.http2HeadSize())) {
      onConnected(idle);
    } else if (idle != null || hasUnusualHead()) {
      // Some HTTP/2 servers end a whole connection over one large head, so that gets its own.
      connect(connections, Connection.History.FOR_LARGE_HEAD);
    } else {
      connect(connections, Connection.History.NEW);
    }
  }

  /** Leaves a stale connection for a new one to the same upstream. */
  void reconnect() {
    Member member = requireNonNull(lease).member();
    state = AttemptState.CONNECTING;
    tellObserver(Outcome.CANCELLED);
    connection = null;
    owner.onLeased(this, member);
    connect(connectionsTo(member), Connection.History.NEW);
  }

  boolean isReconnecting() {
    return state == AttemptState.CONNECTING && connectionsUsed > 0;
  }

  private ConnectionPool connectionsTo(Member member) {
    return local.pools(target.settings().dialer()).of(member);
  }

  private boolean hasUnusualHead() {
    return target.http2HeadSize() > Http2ClientConnection.USUAL_HEAD_LIMIT;
  }

  private void connect(ConnectionPool connections, Connection.History purpose) {
    io.netty.util.concurrent.Future<Channel> dial = connections.open(owner.caller(), purpose);
    pending = dial;
    dial.addListener(
        done -> {
          pending = null;
          if (dial.isSuccess() && state == AttemptState.ENDED) {
            connections.adopt(dial.getNow(), purpose).abandon();
          } else if (dial.isSuccess()) {
            onConnected(connections.adopt(dial.getNow(), purpose));
          } else if (state != AttemptState.ENDED) {
            dialFailure = dial.cause();
            Cause cause = SocketDialer.causeOf(connections.upstream, dial.cause());
            // A server that knows only HTTP/2 may refuse a handshake that does not offer it.
            fail(
                cause == Cause.TLS_FAILED && target.use() == Target.Use.WEBSOCKET
                    ? Cause.UPGRADE_FAILED
                    : cause);
          }
        });
  }

  private void onConnected(Connection made) {
    state = AttemptState.SENT;
    connectionsUsed++;
    connection = made;
    unused = made;
    owner.onConnected(this);
  }

  /** Writes the request's head without flushing, and returns the stream for its body. */
  public ClientStream send(HttpRequest head, Receiver receiver) {
    Connection made = requireNonNull(unused);
    unused = null;
    this.receiver = receiver;
    if (target.pin() != null && PinnedConnection.logsIn(head.headers())) {
      made.pinTo(target.pin(), connectionsTo(requireNonNull(lease).member()));
    }
    stream = made.send(head, target.budget(), this);
    return stream;
  }

  // Relays.

  /** Hands the connection to a TCP relay, which must close it. */
  public Connection beginRelay() {
    Connection made = requireNonNull(unused);
    unused = null;
    requireNonNull(lease).relayStarted();
    limitAge();
    return made;
  }

  /** Says that the upstream has sent its first byte over a TCP relay. */
  public void onRelayResponded() {
    if (state == AttemptState.SENT) {
      state = AttemptState.ANSWERED;
      byStatus = Outcome.SUCCESS;
      requireNonNull(lease).responded();
    }
  }

  /** After a 101, hands the connection to a relay's leg. The lease goes on until the end. */
  public void beginTunnel(ChannelHandler leg) {
    ClientStream upgraded = requireNonNull(stream);
    stream = null;
    state = AttemptState.ANSWERED;
    byStatus = Outcome.SUCCESS;
    requireNonNull(lease).responded();
    limitAge();
    upgraded.upgrade(leg);
  }

  private void limitAge() {
    long maxAge = target.settings().maxAgeNanos();
    if (maxAge > 0) {
      long age = (long) (maxAge * ThreadLocalRandom.current().nextDouble(0.8, 1));
      pending = target.loop().schedule(() -> fail(Cause.EVICTED), age, NANOSECONDS);
    }
  }

  // The response.

  /** Notes what a status says of the upstream. For gRPC a later one replaces the first. */
  public void judge(int status) {
    byStatus = target.settings().outcomeOf(status);
  }

  /** Whether the status that was judged counts against the upstream. */
  boolean hasBadStatus() {
    return byStatus.isFault();
  }

  /** Tells the pool, if the response is a good one, that it has begun. */
  void reportResponse() {
    if (byStatus == Outcome.SUCCESS) {
      requireNonNull(lease).responded();
    }
  }

  @Override
  public void onInterim(HttpResponse head) {
    requireNonNull(receiver).onInterim(this, head);
  }

  @Override
  public void onHead(HttpResponse head, boolean hasBody) {
    state = AttemptState.RESPONDING;
    takeLoadReport(head.headers());
    requireNonNull(receiver).onResponseHead(this, head, hasBody);
  }

  @Override
  public void onContent(HttpContent content) {
    if (content instanceof LastHttpContent last) {
      state = AttemptState.ANSWERED;
      takeLoadReport(last.trailingHeaders());
    }
    requireNonNull(receiver).onResponseContent(this, content);
  }

  /** The report is for the balancer. It is no business of the client's. */
  private void takeLoadReport(HttpHeaders headers) {
    LoadReport report = headers.isEmpty() ? null : Orca.take(headers);
    if (report != null) {
      requireNonNull(lease).report(LoadReport.KEY, report);
    }
  }

  @Override
  public void onReadComplete() {
    requireNonNull(receiver).onResponseReadComplete();
  }

  @Override
  public void onWritable() {
    requireNonNull(receiver).onUpstreamWritable();
  }

  @Override
  public void onTimeout() {
    boolean quiet = state == AttemptState.RESPONDING && requireNonNull(stream).isOpenEnded();
    fail(quiet ? Cause.QUIET_STREAM : Cause.RESPONSE_TIMEOUT);
  }

  @Override
  public void onEnd(Cause cause) {
    stream = null;
    fail(requireNonNull(connection).explain(cause));
  }

  // The end.

  void fail(Cause cause) {
    owner.onFailure(this, cause);
  }

  /** What the proxy or the client chose to end is no failure of an upstream's, and is left out. */
  private void log(Cause cause, Blame.Verdict verdict, Lease held) {
    ProxyError error = verdict.error();
    boolean blamed =
        verdict.charge() == Blame.Charge.FAILURE || verdict.charge() == Blame.Charge.TIMEOUT;
    if (error != null && (blamed || UNBLAMED_FAILURES.contains(cause))) {
      FailureLog.warn(
          "Pool "
              + target.backend().pool().name()
              + ", upstream "
              + held.upstream()
              + ": "
              + error.word(),
          dialFailure != null
              ? Text.of(dialFailure)
              : connection == null ? null : FailureLog.noted(connection.channel()));
    }
  }

  /** Gives up everything, and tells the pool what {@link Blame} says. Later calls do nothing. */
  void end(Cause cause) {
    if (state == AttemptState.ENDED) {
      return;
    }
    Blame.Verdict verdict = Blame.of(cause, state);
    Outcome outcome = verdict.outcome(byStatus);
    if (cause != Cause.COMPLETED && lease != null) {
      log(cause, verdict, lease);
    }
    // Reported only now, because a stale connection may have been followed by a failed connect.
    if (lease != null && state != AttemptState.CONNECTING) {
      lease.connected();
    }
    state = AttemptState.ENDED;
    local.attempts.remove(this);
    if (pending != null) {
      pending.cancel(false);
    }
    ClientStream open = stream;
    Lease held = lease;
    stream = null;
    lease = null;
    try {
      if (open != null && cause == Cause.COMPLETED) {
        open.finish();
      } else if (open != null) {
        open.reset();
      } else if (unused != null) {
        unused.abandon();
      }
    } finally {
      if (held != null) {
        held.complete(outcome);
      }
      tellObserver(outcome);
    }
  }
}
