package io.evenkeel.netty.internal.upstream;

import java.time.Duration;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The values of a retry policy.
 *
 * @param deadline zero for none
 */
public record RetryRules(
    int attempts, @Nullable IntPredicate statuses, boolean retriesTimeout, Duration deadline) {
  /** Lets internal code read the rules of a public retry policy without depending on its type. */
  public interface Source {
    RetryRules rules();
  }

  public boolean retriesStatus(int status) {
    return statuses != null && statuses.test(status);
  }

  /** Whether any attempt under these rules draws on the retry budget. */
  boolean needsBudget() {
    return statuses != null || retriesTimeout;
  }
}
