package io.evenkeel.netty.internal.http1;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.evenkeel.netty.internal.channel.Deadline;
import io.evenkeel.netty.internal.memory.Account;
import io.evenkeel.netty.internal.memory.HeldBytes;
import io.evenkeel.netty.internal.memory.Ledger;
import io.evenkeel.netty.internal.memory.Pressure;
import io.evenkeel.netty.internal.message.Headers;
import io.evenkeel.netty.internal.message.HttpLimits;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.util.concurrent.EventExecutor;

/**
 * A short response from an HTTP/2 upstream, held back until it is known whether trailers follow it.
 * If they do it must go in chunks, and otherwise it keeps its Content-Length. Confined to the
 * client's event loop.
 */
final class HeldResponse implements Account.Holder {
  /** After this, a response that is slow to end is passed on with its length. */
  private static final long PATIENCE = MILLISECONDS.toNanos(200);

  final HttpResponse head;
  private final HeldBytes body = new HeldBytes();
  private final Account account;
  private final Deadline timer;
  private final Runnable sendNow;

  HeldResponse(HttpResponse head, EventExecutor loop, Ledger ledger, Runnable sendNow) {
    this.head = head;
    this.account = new Account(ledger, this, Account.QUEUE_FLOOR);
    this.timer = new Deadline(loop, sendNow);
    this.sendNow = sendNow;
  }

  static boolean isWorthHolding(HttpResponse head, Ledger ledger) {
    return HttpUtil.getContentLength(head, Long.MAX_VALUE)
            <= HttpLimits.LONGEST_BODY_HELD_FOR_TRAILERS
        && !ledger.isAt(Pressure.NO_REPLAY);
  }

  /** Keeps a copy of the piece, and releases it. */
  void add(HttpContent piece) {
    body.add(piece.content());
    piece.release();
  }

  /**
   * The rest did not come with the same read. Most responses end before this, and cost no timer.
   */
  void beginWaiting() {
    account.set(Headers.footprint(head.headers()) + body.footprint());
    if (!timer.isSet()) {
      timer.expireIn(PATIENCE);
    }
  }

  /** Stops waiting, and hands over the body so far. The caller releases it. */
  ByteBuf end() {
    timer.cancel();
    account.close();
    return body.take();
  }

  @Override
  public void onOutOfMemory() {
    sendNow.run();
  }
}
