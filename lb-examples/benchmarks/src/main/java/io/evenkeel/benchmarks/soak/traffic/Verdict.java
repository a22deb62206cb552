package io.evenkeel.benchmarks.soak.traffic;

import io.evenkeel.benchmarks.soak.origin.BodyCheck;
import java.io.IOException;
import java.io.InputStream;

/** How an exchange ended, as its client saw it. */
enum Verdict {
  INTACT,
  /** The client gave up on purpose. */
  ABANDONED,
  /** The gateway answered 502, 503 or 504. */
  REFUSED,
  /** It broke off in a way that no client could take for success. */
  ABORTED,
  WRONG,
  /** It ended as if complete, but was not. */
  TRUNCATED,
  /** It outlasted every timeout of the gateway's. */
  HUNG;

  boolean isDefect() {
    return this == WRONG || this == TRUNCATED || this == HUNG;
  }

  /** Reads a body to its end, or abandons it once {@code wanted} bytes have come. */
  static Verdict ofBody(InputStream body, BodyCheck check, long wanted) {
    byte[] buffer = new byte[16 * 1024];
    try {
      for (int count = body.read(buffer); count >= 0; count = body.read(buffer)) {
        check.accept(buffer, count);
        if (check.isWrong()) {
          return WRONG;
        }
        if (check.received() >= wanted) {
          return ABANDONED;
        }
      }
      return check.isWhole() ? INTACT : TRUNCATED;
    } catch (IOException broken) {
      return ABORTED;
    }
  }

  /** For any status but 200. The origins send no other. */
  static Verdict ofStatus(int status) {
    return status >= 502 && status <= 504 ? REFUSED : WRONG;
  }
}
