package io.evenkeel.netty.internal.body;

import io.evenkeel.netty.http.exchange.Body;
import io.evenkeel.netty.http.exchange.BodyTransformer;
import io.evenkeel.netty.internal.memory.ReplayBuffer;
import io.evenkeel.netty.internal.message.Framing;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.message.Refusal;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What filters do to one request's body, on its way from the client into the replay buffer. */
public final class RequestBodyFilters {
  private final HttpHeaders head;
  private final ReplayBuffer buffer;
  private final ByteBufAllocator allocator;
  private final List<Transformation> transformations = new ArrayList<>(1);

  /** Null unless a filter waits for the end of the body. */
  private @Nullable CompletableFuture<@Nullable Void> end;

  private int limit;
  private boolean lent;

  public RequestBodyFilters(HttpHeaders head, ReplayBuffer buffer, ByteBufAllocator allocator) {
    this.head = head;
    this.buffer = buffer;
    this.allocator = allocator;
  }

  /** Transforms what has come so far, and all that follows. Returns the request's new framing. */
  public Framing add(BodyTransformer transformer, Framing framing) throws Refusal {
    if (!framing.announcesBody()) {
      Transformation.close(transformer);
      return framing;
    }
    Transformation added =
        new Transformation(
            transformer, allocator, ChangedContent::inRequest, ProxyError.BODY_TOO_LARGE);
    transformations.add(added);
    ChangedContent.inRequest(head);
    HttpContent result = added.apply(buffer.take());
    if (result != null) {
      putBack(result);
    }
    return Framing.CHUNKED;
  }

  /** Completes once the buffer has the whole body, which may be at most this long. */
  public CompletableFuture<@Nullable Void> awaitEnd(int most, Framing framing) throws Refusal {
    limit = end == null ? most : Math.min(limit, most);
    requireWithinLimit(Math.max(framing.announced(), buffer.size()));
    if (buffer.hasEnded()) {
      return CompletableFuture.completedFuture(null);
    }
    end = end == null ? new CompletableFuture<>() : end;
    return end;
  }

  public boolean isAwaitingEnd() {
    return end != null;
  }

  /** Shows the whole body to a filter, and keeps what that makes of it. */
  public Framing lend(Consumer<Body> filter, Framing framing) {
    WholeBody body =
        new WholeBody((LastHttpContent) buffer.take(), head, ChangedContent::inRequest);
    lent = true;
    filter.accept(body);
    lent = false;
    LastHttpContent whole = body.content();
    Framing next = Framing.ofWhole(whole);
    putBack(whole);
    buffer.keepWhole();
    return framing.announcesBody() || next.announcesBody() ? next : framing;
  }

  /** Whether a filter's callback has the body now, and so the buffer has not. */
  public boolean isLent() {
    return lent;
  }

  private void putBack(HttpContent content) {
    try {
      buffer.add(content, false);
    } finally {
      content.release();
    }
  }

  /** Takes a piece from the client, and returns what the buffer should get, if anything. */
  public @Nullable HttpContent apply(HttpContent piece) throws Refusal {
    return Transformation.applyAll(transformations, piece);
  }

  /** Call after the buffer has been given a piece. */
  public void onBuffered() throws Refusal {
    CompletableFuture<@Nullable Void> awaited = end;
    if (awaited != null) {
      requireWithinLimit(buffer.size());
      if (buffer.hasEnded()) {
        end = null;
        awaited.complete(null);
      }
    }
  }

  private void requireWithinLimit(long size) throws Refusal {
    if (size > limit) {
      throw new Refusal(ProxyError.BODY_TOO_LARGE, "the body is too large");
    }
  }

  public long footprint() {
    return Transformation.footprintOf(transformations);
  }

  public void close() {
    end = null;
    Transformation.closeAll(transformations);
  }
}
