package io.evenkeel.core.upstream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.net.InetSocketAddress;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UpstreamTest {
  @ParameterizedTest
  @CsvSource({
    "127.0.0.1:80, 127.0.0.1:80",
    "' Orders.Internal:0080 ', orders.internal:80",
    "my_service.:80, my_service.:80",
    "[0:0:0:0:0:0:0:1]:80, [::1]:80",
    "[::]:80, [::]:80",
    "unix:/run//app/./a.sock, unix:/run/app/a.sock",
    "[2001:DB8:0:0:1:0:0:1]:80, [2001:db8::1:0:0:1]:80",
    "[2001:db8:0:1:1:1:1:1]:80, [2001:db8:0:1:1:1:1:1]:80",
    "[fe80:0:0:0:0:0:0:0]:80, [fe80::]:80",
    "[::ffff:127.0.0.1]:80, 127.0.0.1:80"
  })
  void spellingsOfOneAddressAreOneUpstream(String typed, String authority) {
    assertThat(Upstream.of(typed).authority()).isEqualTo(authority);
    assertThat(Upstream.of(typed).withWeight(7))
        .isEqualTo(Upstream.of(authority))
        .hasSameHashCodeAs(Upstream.of(authority));
  }

  @ParameterizedTest
  @CsvSource({
    "orders, port is missing",
    "[::1], port is missing",
    "::1:80, in brackets",
    "unix:a.sock, must be absolute",
    "http://orders:80, without a scheme",
    "orders:0, from 1 to 65535",
    "orders:65536, from 1 to 65535",
    "orders:http, from 1 to 65535",
    ":80, neither",
    "127.1:80, neither",
    "010.0.0.1:80, neither",
    "256.0.0.1:80, neither",
    "a b:80, neither",
    "a..b:80, neither",
    "0x7f000001:80, neither",
    "[::ffff:1.02.3.4]:80, neither",
    "[00001::]:80, neither",
    "unix:/a /, end in a space",
    "[::g]:80, neither",
    "[1:2]:80, neither"
  })
  void aWrongAddressIsRefusedWithItsCause(String typed, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Upstream.of(typed))
        .withMessageContainingAll(typed, cause);
  }

  @Test
  void aNameIsNeverResolved() {
    assertThat(((InetSocketAddress) Upstream.of("localhost:80").address()).isUnresolved()).isTrue();
    assertThat(Upstream.of("::1", 80).address()).isEqualTo(new InetSocketAddress("::1", 80));
  }

  @Test
  void aLineBreakInTheTextStaysOutOfTheMessage() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Upstream.of("a\nb:80"))
        .withMessageNotContaining("\n");
  }

  @Test
  void aWeightHasBounds() {
    Upstream upstream = Upstream.of("a:80");
    assertThat(upstream.withWeight(1_000_000).weight()).isEqualTo(1_000_000);
    assertThatIllegalArgumentException().isThrownBy(() -> upstream.withWeight(-1));
    assertThatIllegalArgumentException().isThrownBy(() -> upstream.withWeight(1_000_001));
  }

  @Test
  void eachLimitOfAnAddressIsExact() {
    String name = "a.".repeat(126) + "a";
    String socket = "unix:/" + "s".repeat(105);
    for (String longest : List.of("a:1", "a:65535", name + ":80", socket)) {
      assertThat(Upstream.of(longest)).hasToString(longest);
    }
    for (String beyond : List.of("a:0", "a:65536", name + "a:80", socket + "s")) {
      assertThatIllegalArgumentException().isThrownBy(() -> Upstream.of(beyond));
    }
  }
}
