package io.evenkeel.core.upstream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.entry;

import java.net.InetSocketAddress;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UpstreamCopiesTest {
  private static final Upstream PLAIN = Upstream.of("a:80");

  @Test
  void labelsAreNoPartOfIdentityButThePortIs() {
    assertThat(Set.of(PLAIN))
        .contains(PLAIN.withLabel("rack", "7"))
        .doesNotContain(PLAIN.withPort(81));
  }

  @Test
  void aCopyKeepsWhatItDoesNotChange() {
    Upstream copy = PLAIN.withLabel("rack", "7").withPriority(2).withWeight(3).withPort(81);
    assertThat(copy).hasToString("a:81");
    assertThat(copy.weight()).isEqualTo(3);
    assertThat(copy.labels()).containsExactly(entry("priority", "2"), entry("rack", "7"));
    assertThat(PLAIN.labels()).isEmpty();
  }

  @Test
  void aSocketsPathHasNoPortToChange() {
    Upstream socket = Upstream.of("unix:/run/a.sock");
    assertThat(socket.withPort(81)).isSameAs(socket);
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, Integer.MAX_VALUE})
  void aPriorityOutOfRangeIsToldTheRange(int priority) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> PLAIN.withPriority(priority))
        .withMessage("priority must be a number from 0 to 999999999, not '" + priority + "'");
  }

  @Test
  void anAddressStaysOneAfterSomebodyHasAskedForItsName() {
    Upstream literal = Upstream.of("127.0.0.1:80");
    assertThat(((InetSocketAddress) literal.address()).getHostName()).isNotEmpty();
    assertThat(literal.withPort(81)).hasToString("127.0.0.1:81");
  }
}
