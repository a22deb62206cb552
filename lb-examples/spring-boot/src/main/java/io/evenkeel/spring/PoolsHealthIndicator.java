package io.evenkeel.spring;

import io.evenkeel.core.pool.MemberSnapshot;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.netty.connection.Backend;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** Down while some pool has no member in rotation. It reads what is known, and sends no probe. */
final class PoolsHealthIndicator implements HealthIndicator {
  private final Pools pools;

  PoolsHealthIndicator(Pools pools) {
    this.pools = pools;
  }

  @Override
  public Health health() {
    Health.Builder health = Health.up();
    for (Backend backend : pools.backends()) {
      Map<String, String> members = new LinkedHashMap<>();
      boolean serving = false;
      for (MemberSnapshot member : backend.pool().explain()) {
        members.put(member.upstream().authority(), member.explanation());
        serving |= member.state() == MemberState.AVAILABLE;
      }
      health.withDetail(backend.pool().name(), members);
      if (!serving) {
        health.down();
      }
    }
    return health.build();
  }
}
