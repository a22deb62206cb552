package io.evenkeel.netty.internal.stream;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.evenkeel.netty.internal.message.Refusal;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** The listener of one stream, in either role. It records what it hears, and what it should not. */
final class Owner implements ServerStream.Listener, ClientStream.Listener {
  record Response(HttpResponse head, boolean hasBody) {}

  /** What the listener may still hear. The transitions lead only downward. */
  enum Allowed {
    EVERYTHING,
    ONLY_THE_END,
    NOTHING
  }

  @SuppressWarnings("JdkObsolete") // the event loop writes it while the test reads it
  final StringBuffer content = new StringBuffer();

  final List<Integer> interims = new CopyOnWriteArrayList<>();
  final CompletableFuture<Response> response = new CompletableFuture<>();
  final CompletableFuture<List<String>> trailers = new CompletableFuture<>();
  final CompletableFuture<Refusal> refusal = new CompletableFuture<>();
  final CompletableFuture<Cause> end = new CompletableFuture<>();
  final AtomicInteger timeouts = new AtomicInteger();
  final List<String> breaches = new CopyOnWriteArrayList<>();

  /** How much content had come by the last {@code onReadComplete}. */
  volatile int contentAtReadComplete;

  volatile Allowed allowed = Allowed.EVERYTHING;
  volatile Runnable whenWritable = () -> {};

  private final EventLoop loop;

  Owner(EventLoop loop) {
    this.loop = loop;
  }

  private void check(String call, boolean isAllowed) {
    if (!isAllowed) {
      breaches.add(call + " when allowed " + allowed);
    }
    if (!loop.inEventLoop()) {
      breaches.add(call + " on " + Thread.currentThread());
    }
  }

  private void check(String call) {
    check(call, allowed == Allowed.EVERYTHING);
  }

  @Override
  public void onInterim(HttpResponse head) {
    check("onInterim");
    interims.add(head.status().code());
  }

  @Override
  public void onHead(HttpResponse head, boolean hasBody) {
    check("onHead");
    check("a second onHead", response.complete(new Response(head, hasBody)));
  }

  @Override
  public void onContent(HttpContent piece) {
    check("onContent");
    check("onContent after the last", !trailers.isDone());
    content.append(piece.content().toString(ISO_8859_1));
    List<String> lines =
        piece instanceof LastHttpContent last ? lines(last.trailingHeaders()) : null;
    piece.release();
    if (lines != null) {
      trailers.complete(lines);
    }
  }

  static List<String> lines(HttpHeaders headers) {
    return headers.entries().stream().map(it -> it.getKey() + ": " + it.getValue()).toList();
  }

  @Override
  public void onReadComplete() {
    check("onReadComplete");
    contentAtReadComplete = content.length();
  }

  @Override
  public void onWritable() {
    check("onWritable");
    whenWritable.run();
  }

  @Override
  public void onTimeout() {
    check("onTimeout");
    timeouts.incrementAndGet();
  }

  @Override
  public void onRefusal(Refusal why) {
    check("onRefusal");
    refusal.complete(why);
  }

  @Override
  public void onEnd(Cause cause) {
    check("onEnd(" + cause + ")", allowed != Allowed.NOTHING);
    allowed = Allowed.NOTHING;
    end.complete(cause);
  }
}
