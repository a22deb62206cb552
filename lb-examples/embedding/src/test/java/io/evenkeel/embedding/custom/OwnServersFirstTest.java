package io.evenkeel.embedding.custom;

import static io.evenkeel.embedding.custom.OwnServersFirst.OWNER;
import static io.evenkeel.embedding.custom.OwnServersFirst.TENANT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.testing.BalancerContract;
import io.evenkeel.core.testing.BalancerFixture;
import io.evenkeel.core.testing.FakeMember;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.core.upstream.Upstream;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class OwnServersFirstTest {
  private static final Balancer STRATEGY = new OwnServersFirst(Balancer.leastConnections());
  private static final LeaseRequest FROM_BLUE = LeaseRequest.any().withAttribute(TENANT, "blue");

  private final BalancerFixture fixture = BalancerFixture.of(STRATEGY);
  private final FakeMember blue = fixture.add(Upstream.of("a:80").withLabel(OWNER, "blue"));
  private final FakeMember green = fixture.add(Upstream.of("b:80").withLabel(OWNER, "green"));
  private final FakeMember shared = fixture.add("c:80").setInFlight(5);

  @Test
  void aTenantGetsTheLeastLoadedOfItsOwn() {
    blue.setInFlight(9);
    FakeMember second = fixture.add(Upstream.of("d:80").withLabel(OWNER, "blue")).setInFlight(8);
    assertThat(fixture.pick(FROM_BLUE)).contains(second);
  }

  @Test
  void othersGetTheSharedServers() {
    assertThat(fixture.pick()).contains(shared);
    assertThat(fixture.pick(LeaseRequest.any().withAttribute(TENANT, "red"))).contains(shared);
  }

  @Test
  void anotherTenantsServerIsTheLastResort() {
    blue.setState(MemberState.UNHEALTHY);
    assertThat(fixture.pick(FROM_BLUE)).contains(shared);
    shared.setState(MemberState.UNHEALTHY);
    assertThat(fixture.pick(FROM_BLUE)).contains(green);
  }

  @TestFactory
  Stream<DynamicTest> keepsTheContract() {
    List<String> owners = List.of("blue", "green", "");
    return BalancerContract.checks(
            STRATEGY,
            it -> it.withLabel(OWNER, owners.get(Math.floorMod(it.authority().hashCode(), 3))),
            request -> request.withAttribute(TENANT, "blue"))
        .stream()
        .map(check -> dynamicTest(check.name(), check::run));
  }
}
