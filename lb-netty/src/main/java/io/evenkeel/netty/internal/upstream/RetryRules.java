package io.evenkeel.netty.internal.upstream;

import java.time.Duration;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The retry policy.
 *
 * @param deadline zero for none
 */
public record RetryRules(
    int attempts, @Nullable IntPredicate statuses, boolean retriesTimeout, Duration deadline) {
  /** What the public retry policy is to the rest of the library. */
  public interface Source {
    RetryRules rules();
  }

  public boolean retriesStatus(int status) {
    return statuses != null && statuses.test(status);
  }

  /** Whether any retry under these rules draws on the budget. */
  boolean needsBudget() {
    return statuses != null || retriesTimeout;
  }
}
