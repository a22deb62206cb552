package io.evenkeel.core.balancer;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.core.internal.Text;
import io.evenkeel.core.upstream.Upstream;
import java.util.List;

/**
 * A strategy for choosing among a pool's members.
 *
 * <pre>{@code
 * Balancer firstUsable = roster -> pick ->
 *     roster.members().stream().filter(pick::allows).findFirst().orElse(null);
 * }</pre>
 *
 * <p>One balancer may serve many pools, so state belongs in the picker. The built-in ones are
 * immutable.
 */
@FunctionalInterface
public interface Balancer {
  /**
   * Makes the picker that the pool uses until the membership next changes. Called under the pool's
   * lock, on any thread: it must neither block nor call the pool.
   */
  Picker newPicker(Roster roster);

  /**
   * The default strategy. It picks the member with the fewest open leases relative to its weight.
   * Ties rotate in proportion to weight. A pick costs O(log n).
   */
  static Balancer leastConnections() {
    return new LeastConnections();
  }

  /**
   * The strategy that a configuration calls by this name: {@code least-connections}, {@code
   * adaptive}, {@code round-robin}, {@code two-choices}, {@code random}, {@code peak-ewma} or
   * {@code consistent-hash}.
   *
   * @throws IllegalArgumentException for any other name
   */
  static Balancer named(String name) {
    List<Balancer> known =
        List.of(leastConnections(), adaptive(), roundRobin(), twoChoices(), random(), peakEwma());
    return known.stream()
        .filter(balancer -> balancer.toString().equalsIgnoreCase(name.strip().replace('_', '-')))
        .findAny()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    Text.quoted(name) + " is none of the strategies " + known));
  }

  /**
   * Picks members in turn, in proportion to weight and whatever their load. A heavy member's turns
   * are spread among the others', not bunched. A pick costs O(log n).
   */
  static Balancer roundRobin() {
    return new RoundRobin();
  }

  /** Picks a member at random, in proportion to weight. */
  static Balancer random() {
    return new WeightedRandom();
  }

  /**
   * Draws two different members in proportion to weight, and picks the one with less load relative
   * to its weight.
   */
  static Balancer twoChoices() {
    return new TwoChoices();
  }

  /**
   * Draws two members in proportion to weight, and picks the one with the smaller {@linkplain
   * io.evenkeel.core.upstream.Member#latencyNanos() latency} times load. A member that has been
   * idle for long is tried again, by one request at a time, however slow it was.
   */
  static Balancer peakEwma() {
    return new PeakEwma();
  }

  /**
   * Behaves like least-connections among healthy members, and sends less to one that is {@linkplain
   * io.evenkeel.core.upstream.Member#slowness() slow}, has {@linkplain
   * io.evenkeel.core.upstream.Member#overdue() stopped answering}, {@linkplain
   * io.evenkeel.core.upstream.Member#excessFailureRate() fails}, or {@linkplain
   * io.evenkeel.core.upstream.LoadReport reports} a high load. What it knows fades, so a member
   * that has recovered is tried again. A pick compares at most nine members, and costs O(log n).
   */
  static Balancer adaptive() {
    return new Adaptive();
  }

  /**
   * Picks the same member for the same {@linkplain Pick#hashKey() key}, in every process and every
   * version, whatever the order of the members. A member that leaves moves only its own keys. A
   * request without a key is balanced by least-connections.
   */
  static Balancer consistentHash() {
    return new ConsistentHash(ConsistentHash.UNBOUNDED);
  }

  /**
   * As {@link #consistentHash()}, but a member that holds more than its share of the load sends
   * keys on to their next choice.
   *
   * @param loadFactor how many times its share a member may hold: at least 1, and often 1.25
   */
  static Balancer consistentHash(double loadFactor) {
    return new ConsistentHash(loadFactor);
  }

  /**
   * Uses members of a higher {@linkplain Upstream#priority() priority number} only while none of a
   * lower one is usable, whether because of its health or of {@code max-in-flight}.
   */
  static Balancer priorityTiers(Balancer inner) {
    return new PriorityTiers(requireNonNull(inner));
  }

  /** As {@link #preferZone(String, double, Balancer)}, spilling over below 70%. */
  static Balancer preferZone(String zone, Balancer inner) {
    return preferZone(zone, 0.7, inner);
  }

  /**
   * Uses the members whose {@link Upstream#ZONE} label is {@code zone}, and others only as needed.
   *
   * @param minHealthy the fraction of the zone's weight that must be healthy for it to take all
   *     traffic. With half of that healthy it takes half, and so on.
   */
  static Balancer preferZone(String zone, double minHealthy, Balancer inner) {
    return new ZonePreference(
        Checks.notBlank("the zone", zone),
        Checks.fraction("min-healthy", minHealthy),
        requireNonNull(inner));
  }

  /**
   * Uses only {@code size} of the members, and the others only while none of those is usable. This
   * bounds the connections between many clients and many upstreams.
   *
   * @param clientIndex this client's number. When the clients are numbered from 0, each member is
   *     in nearly the same number of subsets.
   */
  static Balancer subset(int clientIndex, int size, Balancer inner) {
    return new Subset(
        Checks.atLeast("client-index", 0, clientIndex),
        Checks.atLeast("the subset's size", 1, size),
        requireNonNull(inner));
  }
}
