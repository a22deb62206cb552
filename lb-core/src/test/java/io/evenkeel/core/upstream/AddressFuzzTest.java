package io.evenkeel.core.upstream;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.internal.IpLiterals;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Checks that IP literals follow RFC 3986, and that a printed address parses to the same address.
 */
public class AddressFuzzTest {

  static List<String> seeds() {
    return List.of(
        "127.0.0.1",
        "::",
        "2001:DB8:0:0:1:0:0:1",
        "::ffff:192.0.2.1",
        "fe80::1%1",
        "1:2:3:4:5:6:7::",
        "Orders.Internal.:0080",
        "[::1]:8080",
        "[fe80::1%2]:1",
        "10.0.0.1:65535",
        "unix:/run//app/../a.sock",
        "unix:80");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("seeds")
  void holdsForEachSeed(String seed) throws Exception {
    fuzzerTestOneInput(seed.getBytes(ISO_8859_1));
  }

  public static void fuzzerTestOneInput(byte[] input) {
    String text = new String(input, UTF_8);
    checkLiteral(text);
    checkAddress(text);
  }

  private static void checkLiteral(String text) {
    InetAddress address = IpLiterals.parse(text);
    String withoutZone = text.replaceFirst("%[\\w.-]+\\z", "");
    byte[] expected = text.contains(":") ? ipv6(withoutZone) : ipv4(text);
    if (address == null) {
      // Whether an IPv6 zone exists depends on the machine's network interfaces.
      assertThat(expected == null || text.contains("%")).as("refusal of %s", text).isTrue();
      return;
    }
    assertThat(address.getAddress()).as(text).isEqualTo(expected);
    String canonical = IpLiterals.format(address);
    assertThat(IpLiterals.parse(canonical)).isEqualTo(address);
    assertThat(canonical.replaceFirst("%.*", ""))
        .doesNotContainPattern("[A-F]|(^|:)0[0-9a-f]|(^|:)0::|::0");
  }

  private static void checkAddress(String text) {
    Upstream upstream;
    try {
      upstream = Upstream.of(text);
    } catch (IllegalArgumentException refused) {
      assertThat(refused.getMessage())
          .contains("is not an address: ")
          .doesNotContainPattern("\\p{Cc}");
      return;
    }
    Upstream again = Upstream.of(upstream.authority());
    assertThat(again.authority()).isEqualTo(upstream.authority());
    assertThat(again.address()).isEqualTo(upstream.address());
    if (upstream.address() instanceof InetSocketAddress address) {
      assertThat(upstream.withPort(address.getPort())).isEqualTo(upstream);
    }
  }

  private static byte[] ipv4(String text) {
    String[] parts = text.split("\\.", -1);
    byte[] octets = new byte[parts.length];
    for (int at = 0; at < parts.length; at++) {
      if (!parts[at].matches("0|[1-9][0-9]{0,2}") || Integer.parseInt(parts[at]) > 255) {
        return null;
      }
      octets[at] = (byte) Integer.parseInt(parts[at]);
    }
    return parts.length == 4 ? octets : null;
  }

  /** An IPv4-mapped address yields its four IPv4 bytes, as it does in the JDK. */
  private static byte[] ipv6(String text) {
    int last = text.lastIndexOf(':') + 1;
    byte[] tail = ipv4(text.substring(last));
    String groups =
        tail == null
            ? text
            : text.substring(0, last)
                + "%02x%02x:%02x%02x".formatted(tail[0], tail[1], tail[2], tail[3]);
    String[] halves = groups.split("::", -1);
    List<String> all = new ArrayList<>(groupsOf(halves[0]));
    if (halves.length == 2) {
      List<String> after = groupsOf(halves[1]);
      all.addAll(Collections.nCopies(Math.max(1, 8 - all.size() - after.size()), "0"));
      all.addAll(after);
    }
    if (halves.length > 2
        || all.size() != 8
        || !all.stream().allMatch(it -> it.matches("\\p{XDigit}{1,4}"))) {
      return null;
    }
    ByteBuffer bytes = ByteBuffer.allocate(16);
    all.forEach(group -> bytes.putShort((short) Integer.parseInt(group, 16)));
    boolean mapped = bytes.getLong(0) == 0 && bytes.getInt(8) == 0xffff;
    return Arrays.copyOfRange(bytes.array(), mapped ? 12 : 0, 16);
  }

  private static List<String> groupsOf(String half) {
    return half.isEmpty() ? List.of() : List.of(half.split(":", -1));
  }
}
