package io.evenkeel.core.upstream;

/** How a lease ended. Compare with {@code ==}; later versions may add outcomes. Immutable. */
public final class Outcome {
  /** The upstream responded correctly, which includes refusing a bad request. */
  public static final Outcome SUCCESS = new Outcome("success");

  /** The upstream could not be reached, broke the connection or did not speak the protocol. */
  public static final Outcome FAILURE = new Outcome("failure");

  /**
   * The upstream answered that it cannot serve, as with HTTP 502, 503 or 504. The request may be to
   * blame, so this ejects only a member that is worse than its peers, and at most half of a pool.
   */
  public static final Outcome UNAVAILABLE = new Outcome("unavailable");

  /**
   * The upstream took the request and then stayed silent for too long. The request may be to blame,
   * so this ejects only a member that is worse than its peers.
   */
  public static final Outcome TIMEOUT = new Outcome("timeout");

  /**
   * The upstream answered with an error of its own, as with HTTP 500. This counts only toward its
   * failure rate, where it is compared with its peers.
   */
  public static final Outcome ERROR = new Outcome("error");

  /**
   * The caller gave the work up, as when its client left. This counts as a {@link #TIMEOUT} for
   * ejection if the work had waited far longer than is usual, and the member answered nothing
   * meanwhile. Otherwise it says nothing about the upstream.
   */
  public static final Outcome CANCELLED = new Outcome("cancelled");

  private final String name;

  private Outcome(String name) {
    this.name = name;
  }

  /**
   * What an HTTP status says of the upstream: 502, 503 and 504 are {@link #UNAVAILABLE}, any other
   * from 500 is an {@link #ERROR}, and the rest are a {@link #SUCCESS}.
   */
  public static Outcome ofHttpStatus(int status) {
    if (status >= 502 && status <= 504) {
      return UNAVAILABLE;
    }
    return status >= 500 ? ERROR : SUCCESS;
  }

  /** Whether this counts against the upstream. */
  public boolean isFault() {
    return this != SUCCESS && this != CANCELLED;
  }

  /** The constant's name in lower case. */
  @Override
  public String toString() {
    return name;
  }
}
