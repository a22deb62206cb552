package io.evenkeel.core.balancer;

/**
 * A strategy for choosing among a pool's members.
 *
 * <pre>{@code
 * Balancer firstUsable = roster -> pick ->
 *     roster.members().stream().filter(pick::allows).findFirst().orElse(null);
 * }</pre>
 *
 * <p>One balancer may serve many pools, so state belongs in the picker.
 */
@FunctionalInterface
public interface Balancer {
  /**
   * Makes the picker that serves until the membership next changes. Called under the pool's lock,
   * on any thread: it must neither block nor call the pool.
   */
  Picker newPicker(Roster roster);

  /**
   * The default: the member with the fewest open leases relative to its weight. Ties rotate in
   * proportion to weight. A pick costs O(log n).
   */
  static Balancer leastConnections() {
    return new LeastConnections();
  }

  /**
   * Members in turn, in proportion to weight and whatever their load. A heavy member's turns are
   * spread among the others', not bunched. A pick costs O(log n).
   */
  static Balancer roundRobin() {
    return new RoundRobin();
  }
}
