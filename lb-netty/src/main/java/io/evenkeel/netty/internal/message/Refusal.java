package io.evenkeel.netty.internal.message;

import static java.util.Objects.requireNonNull;

/** Thrown when the proxy refuses a request. Any client can cause one, so it has no stack trace. */
public final class Refusal extends Exception {
  private static final long serialVersionUID = 1;

  private final ProxyError error;

  /** The detail is sent to the client, so it must never name an address. */
  public Refusal(ProxyError error, String detail) {
    super(detail, null, false, false);
    this.error = error;
  }

  public static Refusal badRequest(String detail) {
    return new Refusal(ProxyError.BAD_REQUEST, detail);
  }

  public ProxyError error() {
    return error;
  }

  public String detail() {
    return requireNonNull(getMessage());
  }
}
