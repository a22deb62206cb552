package io.evenkeel.netty.internal.proxy;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.netty.internal.channel.Deadline;
import io.evenkeel.netty.internal.stream.ServerStream;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;

/**
 * Sees to it that a client which waits for 100 Continue gets one, and only one. Many servers never
 * send it, and just wait for the body. Confined to the client's event loop.
 */
final class Expectation {
  /** Long enough for an upstream to refuse the request, which spares the client its upload. */
  private static final long PATIENCE = SECONDS.toNanos(1);

  private final ServerStream client;
  private final Backpressure backpressure;
  private final Deadline timer;
  private boolean invited;

  Expectation(ServerStream client, Backpressure backpressure) {
    this.client = client;
    this.backpressure = backpressure;
    this.timer = new Deadline(client.channel().eventLoop(), this::onTimeout);
  }

  /** An upstream has been sent this head. */
  void onSent(HttpRequest head) {
    if (!HttpUtil.is100ContinueExpected(head)) {
      invite(); // Expect was removed on the way, so the upstream will never ask for the body
    } else if (!timer.isSet()) {
      timer.expireIn(PATIENCE);
    }
  }

  /** Whether an upstream's interim response would be news to the client. */
  boolean isNews(HttpResponse interim) {
    return !invited || interim.status().code() != 100;
  }

  void cancel() {
    timer.cancel();
  }

  private void onTimeout() {
    invite();
    backpressure.apply();
  }

  private void invite() {
    invited |= invite(client);
  }

  /** Sends 100 Continue if the client waits for it, and returns whether it did. */
  static boolean invite(ServerStream client) {
    if (!client.isBodyWithheld()) {
      return false;
    }
    client.sendInterim(new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
    client.flush();
    return true;
  }
}
