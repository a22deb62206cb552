package io.evenkeel.netty.connection.internal;

import io.evenkeel.netty.connection.RetryPolicy;
import java.time.Duration;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The retry policy.
 *
 * @param deadline zero for none
 */
public record RetryRules(
    int attempts, @Nullable IntPredicate statuses, boolean retriesTimeout, Duration deadline)
    implements RetryPolicy {
  public boolean retriesStatus(int status) {
    return statuses != null && statuses.test(status);
  }

  /** Whether any retry under these rules draws on the budget. */
  boolean needsBudget() {
    return statuses != null || retriesTimeout;
  }
}
