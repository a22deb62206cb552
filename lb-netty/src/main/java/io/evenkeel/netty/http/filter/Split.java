package io.evenkeel.netty.http.filter;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.internal.Hashes;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.exchange.RequestKey;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Shares requests among backends by weight, as for a canary.
 *
 * <pre>{@code
 * Filter canary = Split.builder().add(stable, 95).add(next, 5).key(RequestKey.cookie("user")).build();
 * }</pre>
 *
 * <p>Immutable.
 */
public final class Split implements Filter {
  private record Share(Backend backend, int weight, Filter filter) {}

  private final List<Share> shares;
  private final long total;
  private final RequestKey key;

  private Split(Builder builder) {
    shares = List.copyOf(builder.shares);
    total = shares.stream().mapToLong(Share::weight).sum();
    key = builder.key;
    if (total == 0) {
      throw new IllegalArgumentException("a split needs a pool with a weight above 0");
    }
  }

  /** Starts without a backend. */
  public static Builder builder() {
    return new Builder();
  }

  @Override
  public void apply(Exchange exchange) {
    String group = key.of(exchange);
    double place =
        group == null
            ? ThreadLocalRandom.current().nextDouble()
            : Hashes.fraction(Hashes.draw(Hashes.seed(group), Hashes.SPLIT_DRAW));
    long point = Math.min(total - 1, (long) (place * total));
    for (Share share : shares) {
      point -= share.weight;
      if (point < 0) {
        exchange.setBackend(share.backend);
        share.filter.apply(exchange);
        return;
      }
    }
  }

  /** Collects the settings. Not thread-safe. */
  public static final class Builder {
    private final List<Share> shares = new ArrayList<>();
    private RequestKey key = exchange -> null;

    private Builder() {}

    /** Adds a backend, which the filter never closes. With weight 0 it gets nothing. */
    public Builder add(Backend backend, int weight) {
      return add(backend, weight, exchange -> {});
    }

    /** Adds a backend, and a filter for the requests that go to it. */
    public Builder add(Backend backend, int weight, Filter filter) {
      shares.add(
          new Share(
              requireNonNull(backend),
              Checks.atLeast("weight", 0, weight),
              requireNonNull(filter)));
      return this;
    }

    /**
     * Keeps requests with the same key on the same side, in every process. Between two backends,
     * raising one's weight moves keys only toward it. Default: each request is drawn at random.
     */
    public Builder key(RequestKey key) {
      this.key = requireNonNull(key);
      return this;
    }

    /** Makes the filter with the current settings. */
    public Split build() {
      return new Split(this);
    }
  }
}
