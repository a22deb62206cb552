package io.evenkeel.benchmarks.pool;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import java.util.List;
import java.util.stream.IntStream;

/** Makes upstreams and pools. Nothing connects to the addresses. */
final class Fleet {
  private Fleet() {}

  static List<Upstream> upstreams(int first, int count) {
    return IntStream.range(first, first + count)
        .mapToObj(i -> Upstream.of("127.0.0.1", 1 + i))
        .toList();
  }

  static UpstreamPool pool(Strategy strategy, List<Upstream> upstreams) {
    return UpstreamPool.builder("benchmark")
        .balancer(strategy.balancer())
        .upstreams(upstreams)
        .build();
  }
}
