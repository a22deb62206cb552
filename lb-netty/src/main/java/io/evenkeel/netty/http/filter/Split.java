package io.evenkeel.netty.http.filter;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.internal.Hashes;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Key;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.exchange.RequestKey;
import io.evenkeel.netty.http.filter.SessionCookies.Held;
import io.evenkeel.netty.internal.proxy.InternalExchange;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Shares requests among backends by weight, as for a canary.
 *
 * <pre>{@code
 * Filter canary = Split.builder().add(stable, 95).add(next, 5).key(RequestKey.cookie("user")).build();
 * }</pre>
 *
 * <p>With {@link StickySessions}, before or after it, a session keeps its side until that side's
 * weight is 0. Immutable.
 */
public final class Split implements Filter {
  /** The split that chose the pool for a sticky request. */
  static final Key<Split> KEY = Key.named("split");

  private record Share(Backend backend, int weight, Filter filter) {
    /** The pools that its requests may go to, which are several if its filter splits again. */
    Stream<UpstreamPool> pools() {
      return filter instanceof Split inner ? inner.pools() : Stream.of(backend.pool());
    }
  }

  private final List<Share> shares;
  private final long total;
  private final RequestKey key;

  /** Depends only on the pools' names, so a change of weights or order keeps every session. */
  private final int scope;

  private Split(Builder builder) {
    shares = List.copyOf(builder.shares);
    total = shares.stream().mapToLong(Share::weight).sum();
    key = builder.key;
    scope = Session.idOf(pools().map(UpstreamPool::name).sorted().collect(joining("\n")));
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
    Share share = exchange instanceof InternalExchange internal ? keptSide(internal, group) : null;
    share = share != null ? share : draw(group);
    exchange.setBackend(share.backend);
    share.filter.apply(exchange);
  }

  private Share draw(@Nullable String group) {
    double place =
        group == null
            ? ThreadLocalRandom.current().nextDouble()
            : Hashes.fraction(Hashes.draw(Hashes.seed(group), Hashes.SPLIT_DRAW));
    long point = Math.min(total - 1, (long) (place * total));
    int index = 0;
    while ((point -= shares.get(index).weight) >= 0) {
      index++;
    }
    return shares.get(index);
  }

  // Sticky sessions.

  private Stream<UpstreamPool> pools() {
    return shares.stream().flatMap(Share::pools);
  }

  /** The scope of a session in this pool, which a later filter may have chosen instead. */
  int scopeOf(UpstreamPool pool) {
    return pools().map(UpstreamPool::name).anyMatch(pool.name()::equals)
        ? scope
        : Session.idOf(pool.name());
  }

  /** The side of the request's session, or null if it has none or that side takes nothing. */
  private @Nullable Share keptSide(InternalExchange exchange, @Nullable String group) {
    List<Session> sessions = sessionsOf(exchange);
    if (sessions == null) {
      return null;
    }
    exchange.setAttribute(KEY, this);
    // A session from before this split stays too. One that another route keeps is that route's.
    Predicate<Session> inherited =
        session ->
            group == null
                && exchange.stickyRoutes().directPools().stream()
                    .noneMatch(pool -> Session.idOf(pool) == session.scope());
    return Stream.concat(
            sessions.stream().filter(session -> session.scope() == scope),
            sessions.stream().filter(inherited))
        .map(this::sideOf)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** The sessions that the client holds, or null if no sticky filter applies to its request. */
  private @Nullable List<Session> sessionsOf(InternalExchange exchange) {
    List<List<Held>> found = new ArrayList<>(0);
    exchange.attribute(StickyRequest.KEY).ifPresent(earlier -> found.add(earlier.held()));
    Consumer<Filter> read =
        filter -> {
          if (filter instanceof StickySessions later) {
            found.add(later.cookies.read(exchange.headers()));
          }
        };
    shares.forEach(share -> read.accept(share.filter));
    exchange.forEachFilterAhead(read);
    return found.isEmpty()
        ? null
        : found.stream().flatMap(List::stream).map(Held::session).toList();
  }

  /** Goes by the pool's name, so that a session keeps its side even if its upstream has left. */
  private @Nullable Share sideOf(Session session) {
    List<Share> sides = sidesWith(pool -> Session.idOf(pool.name()) == session.pool());
    sides = sides.size() == 1 ? sides : sidesWith(session::hasUpstreamIn);
    return sides.isEmpty() ? null : sides.get(0);
  }

  private List<Share> sidesWith(Predicate<UpstreamPool> wanted) {
    return shares.stream()
        .filter(share -> share.weight > 0 && share.pools().anyMatch(wanted))
        .toList();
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
