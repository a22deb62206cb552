package io.evenkeel.netty.internal.upstream;

import java.time.Duration;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The values of a retry policy.
 *
 * @param deadline zero for none
 * @param hedgeDelay how long to wait for a response before also asking another upstream; zero for
 *     never
 */
public record RetryRules(
    int attempts,
    @Nullable IntPredicate statuses,
    boolean retriesTimeout,
    Duration deadline,
    Duration hedgeDelay) {
  /** Lets internal code read the rules of a public retry policy without depending on its type. */
  public interface Source {
    RetryRules rules();
  }

  boolean retriesStatus(int status) {
    return statuses != null && statuses.test(status);
  }

  /** Whether any attempt under these rules draws on the retry budget. */
  boolean needsBudget() {
    return statuses != null || retriesTimeout || !hedgeDelay.isZero();
  }
}
