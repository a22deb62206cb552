package io.evenkeel.core.testing;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.internal.Text;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.upstream.Upstream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;

/**
 * What every strategy must do, as named checks that any test framework can run.
 *
 * <pre>{@code
 * @TestFactory
 * Stream<DynamicTest> contract() {
 *   return BalancerContract.checks(myBalancer).stream()
 *       .map(check -> dynamicTest(check.name(), check::run));
 * }
 * }</pre>
 *
 * <p>A check runs the strategy on the calling thread.
 */
public final class BalancerContract {
  private static final int SEEDS = 20;
  private static final int STEPS = 200;

  private BalancerContract() {}

  /** Returns the checks for a strategy that accepts any upstream and any request. */
  public static List<Check> checks(Balancer balancer) {
    return checks(balancer, UnaryOperator.identity(), UnaryOperator.identity());
  }

  /**
   * Returns the checks for a strategy that needs labels on its upstreams or attributes on its
   * requests.
   */
  public static List<Check> checks(
      Balancer balancer, UnaryOperator<Upstream> upstreams, UnaryOperator<LeaseRequest> requests) {
    LongFunction<RandomFleet> fleets = seed -> new RandomFleet(balancer, seed, upstreams, requests);
    return List.of(
        check("never picks a member it may not use", fleets, BalancerContract::picksAllowed),
        check("finds a member when one is usable", fleets, BalancerContract::findsOne),
        check("ends when none is usable", fleets, BalancerContract::endsWithNone),
        check("survives updates", fleets, BalancerContract::survivesUpdates),
        new Check(
            "repeats under one seed", seed -> repeats(fleets.apply(seed), fleets.apply(seed))));
  }

  private static Check check(
      String name, LongFunction<RandomFleet> fleets, Consumer<RandomFleet> body) {
    return new Check(name, seed -> body.accept(fleets.apply(seed)));
  }

  /**
   * This check needs no assertion, because the fixture throws if a pick returns a member that is
   * not allowed.
   */
  private static void picksAllowed(RandomFleet fleet) {
    for (int step = 0; step < STEPS; step++) {
      fleet.changeAMember();
      LeaseRequest request = fleet.request();
      if (fleet.canServe(request)) {
        fleet.pick(request);
      }
    }
  }

  private static void findsOne(RandomFleet fleet) {
    for (int step = 0; step < STEPS; step++) {
      fleet.changeAMember();
      requireAMemberIfAny(fleet);
    }
  }

  private static void endsWithNone(RandomFleet fleet) {
    fleet.pick(fleet.requestAvoidingAll());
    fleet.failAll();
    fleet.pick(fleet.request());
    fleet.removeAll();
    fleet.pick(fleet.request());
  }

  private static void survivesUpdates(RandomFleet fleet) {
    for (int step = 0; step < STEPS; step++) {
      fleet.addOrRemoveAMember();
      requireAMemberIfAny(fleet);
    }
  }

  private static void repeats(RandomFleet fleet, RandomFleet twin) {
    if (!history(fleet).equals(history(twin))) {
      throw new AssertionError("two runs differ; draw only from the pick's randomness and clock");
    }
  }

  private static List<Optional<Upstream>> history(RandomFleet fleet) {
    List<Optional<Upstream>> picks = new ArrayList<>();
    for (int step = 0; step < STEPS; step++) {
      fleet.changeAMember();
      LeaseRequest request = fleet.request();
      picks.add(fleet.canServe(request) ? fleet.pick(request) : Optional.empty());
    }
    return picks;
  }

  private static void requireAMemberIfAny(RandomFleet fleet) {
    LeaseRequest request = fleet.request();
    if (fleet.canServe(request) && fleet.pick(request).isEmpty()) {
      throw new AssertionError("the strategy found no member, though one was usable");
    }
  }

  /** One rule of the contract. */
  public static final class Check {
    private final String name;
    private final LongConsumer body;

    private Check(String name, LongConsumer body) {
      this.name = name;
      this.body = body;
    }

    /** The rule, as a phrase. */
    public String name() {
      return name;
    }

    /**
     * Runs the check under several seeds.
     *
     * @throws AssertionError if the strategy breaks the rule, or throws
     */
    public void run() {
      for (int seed = 0; seed < SEEDS; seed++) {
        try {
          body.accept(seed);
        } catch (RuntimeException | AssertionError failure) {
          throw new AssertionError(name + ", seed " + seed + ": " + Text.of(failure), failure);
        }
      }
    }

    @Override
    public String toString() {
      return name;
    }
  }
}
