package io.evenkeel.netty.internal.proxy;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.netty.internal.access.Recorder;
import io.evenkeel.netty.internal.dial.Caller;
import io.evenkeel.netty.internal.memory.Account;
import io.evenkeel.netty.internal.memory.Ledger;
import io.evenkeel.netty.internal.memory.ReplayBuffer;
import io.evenkeel.netty.internal.message.Grpc;
import io.evenkeel.netty.internal.message.Headers;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.message.Refusal;
import io.evenkeel.netty.internal.stream.Cause;
import io.evenkeel.netty.internal.stream.ClientStream;
import io.evenkeel.netty.internal.stream.ServerStream;
import io.evenkeel.netty.internal.upstream.Attempt;
import io.evenkeel.netty.internal.upstream.PoolBackend;
import io.evenkeel.netty.internal.upstream.Retrier;
import io.evenkeel.netty.internal.upstream.Target;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import org.jspecify.annotations.Nullable;

/**
 * A request that the proxy sends on behalf of an exchange, and whose response no client gets. It
 * has its own attempts and its own account. Confined to the client's event loop.
 */
abstract class Subrequest implements Retrier.Owner, Attempt.Receiver, Account.Holder {
  final ReplayBuffer body;
  final Ledger ledger;

  private final HttpRequest head;
  private final Caller caller;
  private final Target target;
  private final Retrier retrier;
  private final Account account;
  private boolean ended;

  Subrequest(PoolBackend backend, HttpRequest head, LeaseRequest request, ServerStream client) {
    this.head = head;
    this.ledger = client.ledger();
    this.caller = Caller.of(client.channel());
    this.body = new ReplayBuffer(ledger);
    this.account = new Account(ledger, this, Account.EXCHANGE_FLOOR);
    head.headers().remove(HttpHeaderNames.EXPECT);
    this.target = Target.ofSubrequest(backend, head, client.channel().eventLoop(), ledger.budget());
    this.retrier = new Retrier(target, target.settings().retry(), request, Recorder.OFF, this);
  }

  /** The response that the retrier has chosen begins. */
  abstract void onHead(HttpResponse response);

  /** A piece of the response, which the caller releases. */
  abstract void onContent(HttpContent piece) throws Refusal;

  /** Called once. The error is null if the whole response came. */
  abstract void onEnd(@Nullable ProxyError error);

  /** What the subclass holds of the response. */
  long footprint() {
    return 0;
  }

  final void start() {
    if (!ended) {
      charge();
      retrier.start();
    }
  }

  final boolean hasEnded() {
    return ended;
  }

  /** Sends the next piece of the request, which the caller still owns. */
  final void send(HttpContent piece) {
    Attempt oldest = retrier.oldestSent();
    body.add(piece, oldest != null);
    if (oldest != null && !body.canReplay()) {
      retrier.commit(oldest);
    }
    for (Attempt attempt : retrier.attempts()) {
      ClientStream upstream = attempt.stream();
      if (upstream != null) {
        upstream.sendContent(piece.retainedDuplicate());
        flush(upstream);
      }
    }
    charge();
  }

  /** Whether an upstream has the request, and has taken what was sent. */
  final boolean isKeepingUp() {
    Attempt oldest = retrier.oldestSent();
    return oldest != null && requireNonNull(oldest.stream()).isWritable();
  }

  /** The timeout is not started again, so it bounds the whole response. */
  private void flush(ClientStream upstream) {
    upstream.flush();
    if (body.hasEnded()) {
      upstream.setTimeout(target.settings().responseNanos());
    }
  }

  private void charge() {
    account.set(ProxyExchange.OVERHEAD + Headers.footprint(head) + body.footprint() + footprint());
  }

  @Override
  public final Caller caller() {
    return caller;
  }

  @Override
  public final boolean canReplay() {
    return body.canReplay();
  }

  @Override
  public final boolean isIdempotent() {
    return HttpSyntax.isIdempotent(head.method());
  }

  @Override
  public final boolean isUploading() {
    return !body.hasEnded();
  }

  @Override
  public final void onConnected(Attempt attempt) {
    if (RequestFraming.isNeeded(head, target)) {
      RequestFraming.decide(head, body);
    }
    ClientStream upstream = attempt.send(head, this);
    HttpContent soFar = body.replay(target.use() == Target.Use.HTTP_2 || isIdempotent());
    if (soFar != null) {
      upstream.sendContent(soFar);
    }
    if (!body.canReplay()) {
      retrier.commit(attempt);
    }
    upstream.setReading(true);
    flush(upstream);
    charge();
  }

  @Override
  public final void onInterim(Attempt attempt, HttpResponse interim) {}

  @Override
  public final void onResponseHead(Attempt attempt, HttpResponse response, boolean hasBody) {
    int status = response.status().code();
    attempt.judge(
        status == 200 && Grpc.isGrpc(response.headers())
            ? Grpc.asHttpStatus(response.headers())
            : status);
    if (retrier.accept(attempt, status)) {
      onHead(response);
    }
  }

  @Override
  public final void onResponseContent(Attempt attempt, HttpContent piece) {
    try {
      onContent(piece);
    } catch (Refusal refusal) {
      end(Cause.RESPONSE_DISCARDED, refusal.error());
    } finally {
      piece.release();
    }
    if (piece instanceof LastHttpContent) {
      end(body.hasEnded() && isKeepingUp() ? Cause.COMPLETED : Cause.CANCELLED, null);
    }
    charge();
  }

  @Override
  public final void onResponseReadComplete() {}

  @Override
  public void onUpstreamWritable() {}

  @Override
  public final void onFailed(ProxyError error) {
    end(Cause.CANCELLED, error);
  }

  @Override
  public final void onOutOfMemory() {
    end(Cause.OUT_OF_MEMORY, ProxyError.OUT_OF_MEMORY);
  }

  final void cancel() {
    end(Cause.CANCELLED, ProxyError.CANCELLED);
  }

  private void end(Cause cause, @Nullable ProxyError error) {
    if (!ended) {
      ended = true;
      retrier.end(cause);
      body.discard();
      account.close();
      onEnd(error);
    }
  }
}
