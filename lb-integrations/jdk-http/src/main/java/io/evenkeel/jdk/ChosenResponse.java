package io.evenkeel.jdk;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import javax.net.ssl.SSLSession;

/** The response of the attempt that won, with the body that the caller's handler made of it. */
record ChosenResponse<T>(HttpResponse<?> head, HttpRequest request, T body)
    implements HttpResponse<T> {
  /** Only the winner's body reaches the caller's handler, which may write to a file, say. */
  static <T> CompletableFuture<HttpResponse<T>> read(
      HttpResponse<Flow.Publisher<List<ByteBuffer>>> head,
      HttpRequest request,
      BodyHandler<T> handler,
      CompletableFuture<?> caller) {
    BodySubscriber<T> subscriber =
        handler.apply(new Info(head.statusCode(), head.headers(), head.version()));
    CompletableFuture<T> body = subscriber.getBody().toCompletableFuture();
    head.body()
        .subscribe(
            new Flow.Subscriber<>() {
              @Override
              public void onSubscribe(Flow.Subscription subscription) {
                subscriber.onSubscribe(subscription);
                caller.whenComplete(
                    (response, givenUp) -> {
                      if (givenUp != null) {
                        subscription.cancel();
                      }
                    });
              }

              @Override
              public void onNext(List<ByteBuffer> bytes) {
                subscriber.onNext(bytes);
              }

              @Override
              public void onError(Throwable failure) {
                subscriber.onError(failure);
              }

              @Override
              public void onComplete() {
                subscriber.onComplete();
              }
            });
    return body.thenApply(value -> new ChosenResponse<>(head, request, value));
  }

  /** Closes a response that nobody wants. */
  static void discard(HttpResponse<Flow.Publisher<List<ByteBuffer>>> head) {
    read(
        head,
        head.request(),
        BodyHandlers.discarding(),
        CompletableFuture.failedFuture(new CancellationException()));
  }

  private record Info(int statusCode, HttpHeaders headers, HttpClient.Version version)
      implements ResponseInfo {}

  @Override
  public int statusCode() {
    return head.statusCode();
  }

  @Override
  public Optional<HttpResponse<T>> previousResponse() {
    return Optional.empty();
  }

  @Override
  public HttpHeaders headers() {
    return head.headers();
  }

  @Override
  public Optional<SSLSession> sslSession() {
    return head.sslSession();
  }

  /** It names the member that answered. */
  @Override
  public URI uri() {
    return head.uri();
  }

  @Override
  public HttpClient.Version version() {
    return head.version();
  }
}
