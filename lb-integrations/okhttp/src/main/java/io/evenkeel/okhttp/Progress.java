package io.evenkeel.okhttp;

import okhttp3.Call;
import okhttp3.EventListener;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * How far an attempt has come. OkHttp follows redirects and reconnects beneath an interceptor, so
 * the exception alone does not say whether the member got the request. Confined to the call's
 * thread.
 */
final class Progress extends EventListener {
  /**
   * Stops OkHttp from following a redirect to the service by itself, on a port that is no member's.
   */
  static final class Redirected extends RuntimeException {
    final transient Request next;

    Redirected(Request next) {
      super(null, null, false, false);
      this.next = next;
    }
  }

  private @Nullable HttpUrl member;
  private boolean sent;
  private boolean answered;

  void begin(HttpUrl aimed) {
    member = aimed;
    sent = false;
    answered = false;
  }

  void end() {
    member = null;
  }

  boolean wasSent() {
    return sent;
  }

  boolean wasAnswered() {
    return answered;
  }

  @Override
  public void requestHeadersStart(Call call) {
    sent = true;
  }

  @Override
  public void followUpDecision(Call call, Response response, @Nullable Request next) {
    answered = true;
    if (member != null
        && next != null
        && next.url().host().equals(member.host())
        && next.url().port() != member.port()) {
      throw new Redirected(next);
    }
  }
}
