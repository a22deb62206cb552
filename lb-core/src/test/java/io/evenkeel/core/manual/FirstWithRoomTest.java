package io.evenkeel.core.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.evenkeel.core.testing.BalancerContract;
import io.evenkeel.core.testing.BalancerFixture;
import io.evenkeel.core.testing.FakeMember;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class FirstWithRoomTest {
  @Test
  void fillsOneMemberBeforeTheNext() {
    BalancerFixture fixture = BalancerFixture.of(new FirstWithRoom(2));
    FakeMember first = fixture.add("a:80").setInFlight(1);
    FakeMember second = fixture.add("b:80");
    assertThat(fixture.pick()).contains(first);
    first.setInFlight(2);
    assertThat(fixture.pick()).contains(second);
  }

  @TestFactory
  Stream<DynamicTest> keepsTheContract() {
    return BalancerContract.checks(new FirstWithRoom(2)).stream()
        .map(check -> dynamicTest(check.name(), check::run));
  }
}
