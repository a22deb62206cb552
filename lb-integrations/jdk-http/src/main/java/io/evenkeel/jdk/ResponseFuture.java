package io.evenkeel.jdk;

import java.util.concurrent.CompletableFuture;

/**
 * Cancelling any stage that is derived from it cancels the request, as with the JDK's own client.
 */
final class ResponseFuture<T> extends CompletableFuture<T> {
  private final CompletableFuture<?> request;

  ResponseFuture() {
    request = this;
  }

  private ResponseFuture(CompletableFuture<?> request) {
    this.request = request;
  }

  @Override
  public <U> CompletableFuture<U> newIncompleteFuture() {
    return new ResponseFuture<>(request);
  }

  @Override
  public boolean cancel(boolean mayInterrupt) {
    boolean cancelled = super.cancel(mayInterrupt);
    if (!request.isDone()) {
      request.cancel(mayInterrupt);
    }
    return cancelled;
  }
}
