package io.evenkeel.netty.internal.proxy;

import io.evenkeel.core.pool.Hedging;
import io.evenkeel.netty.internal.memory.Ledger;
import io.evenkeel.netty.internal.memory.Pressure;
import io.evenkeel.netty.internal.memory.ReplayBuffer;
import io.evenkeel.netty.internal.message.Framing;
import io.evenkeel.netty.internal.message.Headers;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.stream.ServerStream;
import io.evenkeel.netty.internal.upstream.PoolBackend;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A copy of a request. It never pauses the client, so it is given up when it falls behind. */
final class Mirror extends Subrequest {
  private static final Logger LOG = LoggerFactory.getLogger(Mirror.class);

  private static final long LARGEST_LAG = 4 << 20;

  /** If the pool also serves real requests, its queue sheds the copies first. */
  private static final int PRIORITY = -1_000_000;

  private final PoolBackend backend;

  /** How much has been sent since the upstream last kept up. */
  private long lag;

  private Mirror(PoolBackend backend, FilteredRequest request, ServerStream client) {
    super(
        backend,
        Headers.copyOf(request.head),
        request.leaseRequest().withPriority(PRIORITY).withHedging(Hedging.off()),
        client);
    this.backend = backend;
  }

  /** Makes the copies that the filters have asked for, as far as there is room, and starts none. */
  static List<Mirror> of(FilteredRequest request, ReplayBuffer soFar, ServerStream client) {
    Callbacks callbacks = request.chain.registered();
    if (callbacks == null || callbacks.mirrors.isEmpty()) {
      return List.of();
    }
    Framing framing = Framing.of(request.head.headers());
    List<Mirror> mirrors = new ArrayList<>(1);
    for (PoolBackend backend : callbacks.mirrors) {
      if (framing.upgrade() == null && takePlace(backend, client.ledger())) {
        Mirror mirror = new Mirror(backend, request, client);
        HttpContent first =
            framing.announcesBody() ? soFar.copy() : LastHttpContent.EMPTY_LAST_CONTENT;
        mirror.copy(first);
        first.release();
        mirrors.add(mirror);
      }
    }
    return mirrors;
  }

  /** A pool that hangs must not take the sockets or the memory that real requests need. */
  private static boolean takePlace(PoolBackend backend, Ledger ledger) {
    int most = Math.max(1, ledger.budget().defaultMaxConnections() / 8);
    return !ledger.isAt(Pressure.NO_REPLAY)
        && backend.openMirrors.getAndUpdate(open -> open < most ? open + 1 : open) < most;
  }

  /** Takes a piece of the request's body, which the caller still owns. */
  void copy(HttpContent piece) {
    if (hasEnded() || body.hasEnded()) {
      return;
    }
    lag = isKeepingUp() ? 0 : lag + piece.content().readableBytes();
    boolean isShort = lag > 0 && ledger.isAt(Pressure.NO_REPLAY);
    if (isShort || lag > Math.min(LARGEST_LAG, ledger.budget().limit() / 8)) {
      cancel();
    } else {
      send(piece);
    }
  }

  /** The exchange wants no more of the request. A whole copy goes on by itself. */
  void onRequestOver() {
    if (!body.hasEnded()) {
      cancel();
    }
  }

  @Override
  public void trim() {
    if (!isKeepingUp()) {
      cancel();
    }
  }

  @Override
  void onHead(HttpResponse response) {}

  @Override
  void onContent(HttpContent piece) {}

  @Override
  void onEnd(@Nullable ProxyError error) {
    backend.openMirrors.decrementAndGet();
    if (error != null) {
      LOG.debug("A copy for pool {} ended with {}", backend.pool().name(), error.word());
    }
  }
}
