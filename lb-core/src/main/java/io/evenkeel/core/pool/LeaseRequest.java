package io.evenkeel.core.pool;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Upstream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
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
  private static final LeaseRequest ANY = new LeaseRequest(new Draft());

  final List<Upstream> avoided;
  final @Nullable Upstream preferred;
  private final boolean waitsForPreferred;
  final @Nullable String key;
  private final Map<Key<?>, Object> attributes;
  final int priority;
  final long deadlineNanos;
  final @Nullable Hedging hedging;

  /** The values of a copy while it is being made. */
  private static final class Draft {
    List<Upstream> avoided = List.of();
    @Nullable Upstream preferred;
    boolean waitsForPreferred;
    @Nullable String key;
    Map<Key<?>, Object> attributes = Map.of();
    int priority;
    long deadlineNanos = Long.MAX_VALUE;
    @Nullable Hedging hedging;
  }

  private LeaseRequest(Draft draft) {
    avoided = draft.avoided;
    preferred = draft.preferred;
    waitsForPreferred = draft.waitsForPreferred;
    key = draft.key;
    attributes = draft.attributes;
    priority = draft.priority;
    deadlineNanos = draft.deadlineNanos;
    hedging = draft.hedging;
  }

  private LeaseRequest copy(Consumer<Draft> change) {
    Draft draft = new Draft();
    draft.avoided = avoided;
    draft.preferred = preferred;
    draft.waitsForPreferred = waitsForPreferred;
    draft.key = key;
    draft.attributes = attributes;
    draft.priority = priority;
    draft.deadlineNanos = deadlineNanos;
    draft.hedging = hedging;
    change.accept(draft);
    return new LeaseRequest(draft);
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
    return copy(it -> it.avoided = Stream.concat(avoided.stream(), Stream.of(upstream)).toList());
  }

  /**
   * Returns a copy that gets this upstream if it is usable and not avoided, without asking the
   * strategy.
   */
  public LeaseRequest preferring(Upstream upstream) {
    return prefer(upstream, false);
  }

  /**
   * Like {@link #preferring}, but while that upstream is only at {@code max-in-flight} the request
   * gets no other: it waits in the queue, as if all were full.
   */
  public LeaseRequest stickingTo(Upstream upstream) {
    return prefer(upstream, true);
  }

  private LeaseRequest prefer(Upstream upstream, boolean waits) {
    return copy(
        it -> {
          it.preferred = requireNonNull(upstream);
          it.waitsForPreferred = waits;
        });
  }

  /** Returns a copy with a key, by which consistent hashing chooses. */
  public LeaseRequest withHashKey(String key) {
    return copy(it -> it.key = requireNonNull(key));
  }

  /** Returns a copy with a value for a strategy to read, such as the request's cost. */
  public <T> LeaseRequest withAttribute(Key<T> attribute, T value) {
    Map<Key<?>, Object> more = new HashMap<>(attributes);
    more.put(requireNonNull(attribute), requireNonNull(value));
    return copy(it -> it.attributes = more);
  }

  /**
   * Returns a copy with a priority, which is 0 by default. When requests must wait, a higher one is
   * served first and a lower one is shed first.
   */
  public LeaseRequest withPriority(int priority) {
    return copy(it -> it.priority = priority);
  }

  /**
   * Returns a copy for a caller that needs its response within this time of asking for the lease.
   * It waits in the queue only as long as a typical response could still come in time, which may be
   * not at all. Of two deadlines the closer one holds.
   */
  public LeaseRequest withDeadline(Duration timeLeft) {
    long nanos = Checks.notNegative("the deadline", timeLeft).toNanos();
    return copy(it -> it.deadlineNanos = Math.min(deadlineNanos, nanos));
  }

  /** Returns a copy that is hedged by this policy instead of the pool's. */
  public LeaseRequest withHedging(Hedging hedging) {
    return copy(it -> it.hedging = requireNonNull(hedging));
  }

  /** See {@link #avoiding}. */
  public boolean avoids(Upstream upstream) {
    return !avoided.isEmpty() && avoided.contains(upstream);
  }

  /** Whether it is {@linkplain #stickingTo sticking to} this upstream, and does not avoid it. */
  public boolean sticksTo(Upstream upstream) {
    return waitsForPreferred && upstream.equals(preferred) && !avoids(upstream);
  }

  /** See {@link #withPriority}. */
  public int priority() {
    return priority;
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
