package io.evenkeel.core.pool;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Upstream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a caller tells the pool about the work that it wants a lease for. Immutable.
 *
 * <pre>{@code
 * Optional<Lease> retry = pool.tryAcquire(LeaseRequest.any().avoiding(failed.upstream()));
 * }</pre>
 */
public final class LeaseRequest {
  private static final LeaseRequest ANY = new LeaseRequest(List.of(), null, Map.of(), null, false);

  final List<Upstream> avoided;
  final @Nullable Upstream preferred;
  private final boolean waitsForPreferred;
  final @Nullable String key;
  private final Map<Key<?>, Object> attributes;

  private LeaseRequest(
      List<Upstream> avoided,
      @Nullable String key,
      Map<Key<?>, Object> attributes,
      @Nullable Upstream preferred,
      boolean waitsForPreferred) {
    this.waitsForPreferred = waitsForPreferred;
    this.preferred = preferred;
    this.avoided = avoided;
    this.key = key;
    this.attributes = attributes;
  }

  /** Returns a request that any member may serve. */
  public static LeaseRequest any() {
    return ANY;
  }

  /** Returns a copy that is never given this upstream, for a retry. */
  public LeaseRequest avoiding(Upstream upstream) {
    if (avoided.contains(upstream)) {
      return this;
    }
    return new LeaseRequest(
        Stream.concat(avoided.stream(), Stream.of(upstream)).toList(),
        key,
        attributes,
        preferred,
        waitsForPreferred);
  }

  /**
   * Returns a copy that gets this upstream if it is usable and not avoided, without asking the
   * strategy.
   */
  public LeaseRequest preferring(Upstream upstream) {
    return new LeaseRequest(avoided, key, attributes, requireNonNull(upstream), false);
  }

  /**
   * Like {@link #preferring}, but while that upstream is only at {@code max-in-flight} the request
   * gets no other: it waits in the queue, as if all were full.
   */
  public LeaseRequest stickingTo(Upstream upstream) {
    return new LeaseRequest(avoided, key, attributes, requireNonNull(upstream), true);
  }

  /** Returns a copy with a key, by which consistent hashing chooses. */
  public LeaseRequest withHashKey(String key) {
    return new LeaseRequest(avoided, requireNonNull(key), attributes, preferred, waitsForPreferred);
  }

  /** Returns a copy with a value for a strategy to read, such as the request's cost. */
  public <T> LeaseRequest withAttribute(Key<T> attribute, T value) {
    Map<Key<?>, Object> more = new HashMap<>(attributes);
    more.put(requireNonNull(attribute), requireNonNull(value));
    return new LeaseRequest(avoided, key, more, preferred, waitsForPreferred);
  }

  /** See {@link #avoiding}. */
  public boolean avoids(Upstream upstream) {
    return !avoided.isEmpty() && avoided.contains(upstream);
  }

  /** Whether it is {@linkplain #stickingTo sticking to} this upstream, and does not avoid it. */
  public boolean sticksTo(Upstream upstream) {
    return waitsForPreferred && upstream.equals(preferred) && !avoids(upstream);
  }

  /** See {@link #withHashKey}. */
  public Optional<String> hashKey() {
    return Optional.ofNullable(key);
  }

  /** See {@link #withAttribute}. */
  @SuppressWarnings("unchecked") // withAttribute() pairs each key with a value of its type
  public <T> Optional<T> attribute(Key<T> attribute) {
    return Optional.ofNullable((T) attributes.get(attribute));
  }
}
