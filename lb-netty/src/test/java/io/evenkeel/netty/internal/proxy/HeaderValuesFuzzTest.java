package io.evenkeel.netty.internal.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.internal.IpLiterals;
import io.evenkeel.core.internal.Text;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.RequestKey;
import io.evenkeel.netty.internal.channel.AddressRanges;
import io.evenkeel.netty.internal.channel.ClientAddresses;
import io.evenkeel.netty.internal.message.Grpc;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderValidationUtil;
import io.netty.handler.codec.http.HttpHeaders;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The values that the proxy reads: forwarding headers, address ranges, cookies and grpc-timeout.
 */
public class HeaderValuesFuzzTest {

  private static final AddressRanges TRUSTED =
      AddressRanges.parse(List.of("10.0.0.0/8", "fd00::/8"));
  private static final String COOKIE =
      "[-\\w]++=(?:[!#-+\\--:<-\\[\\]-~]*+|\"[!#-+\\--:<-\\[\\]-~]*+\")";
  private static final Pattern COOKIES = Pattern.compile(COOKIE + "(?:; " + COOKIE + ")*+");
  private static final Map<Character, Double> NANOS =
      Map.of('n', 1.0, 'u', 1e3, 'm', 1e6, 'S', 1e9, 'M', 6e10, 'H', 3.6e12);
  private static final ClientInfo FRIEND = peerAt("10.0.0.1");
  private static final ClientInfo STRANGER = peerAt("192.0.2.9");

  static List<String> seeds() {
    return List.of(
        "192.0.2.1, 192.0.2.2:80,10.1.1.1",
        "nonsense, [2001:db8::1]:443, fd00::1",
        "X_Forwarded_Host",
        "True.Client_IP",
        "X_Colour",
        "10.1.2.3/9",
        "2001:db8::/33",
        "::/0",
        "ffff::1/1",
        "::ffff:10.0.0.0/104",
        "::ffff:10.0.0.0/8",
        "10.0.0.0/33\n",
        "a=1; id=\"two\"; id=3",
        "$Version=1; id=",
        "99999999H",
        "1500u");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("seeds")
  void holdsForEachSeed(String seed) throws Exception {
    fuzzerTestOneInput(seed.getBytes(ISO_8859_1));
  }

  public static void fuzzerTestOneInput(byte[] input) throws Exception {
    String text = new String(input, ISO_8859_1);
    checkRange(text);
    if (HttpHeaderValidationUtil.validateValidHeaderValue(text) < 0) {
      checkHops(text);
      checkCookie(text);
      checkTimeout(text);
    }
    if (!text.isEmpty() && HttpHeaderValidationUtil.validateToken(text) < 0) {
      checkStrangersHeader(text);
    }
  }

  /** Changing one bit of its address leaves a range exactly if that bit is in the prefix. */
  private static void checkRange(String text) throws UnknownHostException {
    AddressRanges range;
    try {
      range = AddressRanges.parse(List.of(text));
    } catch (IllegalArgumentException refused) {
      assertThat(refused.getMessage()).contains(Text.quoted(text));
      return;
    }
    if (text.equals("unix")) {
      return;
    }
    String[] parts = text.strip().split("/", -1);
    byte[] base = IpLiterals.parse(parts[0]).getAddress();
    int bits = 8 * base.length;
    int free = parts.length == 1 ? 0 : (text.contains(":") ? 128 : 32) - Integer.parseInt(parts[1]);
    assertThat(free).isBetween(0, bits);
    for (int bit = 0; bit < bits; bit++) {
      byte[] near = base.clone();
      near[bit / 8] ^= (byte) (0x80 >> (bit % 8));
      InetAddress address = InetAddress.getByAddress(near);
      assertThat(range.contains(address))
          .isEqualTo(bit >= bits - free && address.getAddress().length == base.length);
    }
  }

  private static void checkHops(String claim) {
    HttpHeaders headers = new DefaultHttpHeaders().add("x-forwarded-for", claim);
    FRIEND.setForwardingHeaders(headers);
    assertThat(headers.getAll("x-forwarded-for"))
        .containsExactly(claim.isEmpty() ? "10.0.0.1" : claim + ", 10.0.0.1");
    InetAddress expected = IpLiterals.parse("10.0.0.1");
    String[] hops = claim.split(",", -1);
    for (int at = hops.length - 1; at >= 0 && TRUSTED.contains(expected); at--) {
      InetAddress hop =
          IpLiterals.parse(
              hops[at].strip().replaceFirst("(?s)^\\[([^]]*)].*|^([^:]*):[^:]*\\z", "$1$2"));
      if (hop == null) {
        break;
      }
      expected = hop;
    }
    assertThat(FRIEND.client(headers)).isEqualTo(expected);

    // Whatever a client claims, the hop that a trusted proxy appends decides.
    FRIEND.setForwardingHeaders(headers.set("x-forwarded-for", claim + ", 192.0.2.7"));
    assertThat(FRIEND.client(headers).getHostAddress()).isEqualTo("192.0.2.7");
  }

  private static void checkStrangersHeader(String name) {
    HttpHeaders headers = new DefaultHttpHeaders().add(name, "claim");
    STRANGER.setForwardingHeaders(headers);
    String variable = name.replaceAll("[^A-Za-z0-9]", "_").toUpperCase(Locale.ROOT);
    if (variable.matches("X_FORWARDED_.*|FORWARDED|X_REAL_IP|TRUE_CLIENT_IP")) {
      assertThat(headers.getAll(name)).doesNotContain("claim");
    } else if (!variable.contains("_")
        || !variable.matches(".*(FORWARDED|IP|ADDR|PROXY|CONTENT|TRANSFER|KEEP|LOOP).*")) {
      assertThat(headers.getAll(name)).contains("claim");
    }
    assertThat(headers.getAll("x-forwarded-for")).containsExactly("192.0.2.9");
  }

  private static void checkCookie(String line) {
    HttpHeaders headers = new DefaultHttpHeaders().add("cookie", line);
    Exchange exchange =
        (Exchange)
            Proxy.newProxyInstance(
                Exchange.class.getClassLoader(),
                new Class<?>[] {Exchange.class},
                (self, method, arguments) -> headers);
    String key = RequestKey.cookie("id").of(exchange);
    if (COOKIES.matcher(line).matches()) {
      assertThat(Optional.ofNullable(key))
          .isEqualTo(
              Stream.of(line.split("; ", -1))
                  .filter(pair -> pair.startsWith("id="))
                  .findFirst()
                  .map(pair -> pair.substring(3).replace("\"", ""))
                  .filter(value -> !value.isEmpty()));
    } else if (key != null) {
      assertThat(line).contains("id", key);
    }
  }

  private static void checkTimeout(String text) {
    long nanos = Grpc.timeoutNanos(new DefaultHttpHeaders().add(Grpc.TIMEOUT, text));
    if (!text.matches("[0-9]{1,8}[numSMH]")) {
      assertThat(nanos).isEqualTo(-1);
      return;
    }
    int last = text.length() - 1;
    double exact = Long.parseLong(text.substring(0, last)) * NANOS.get(text.charAt(last));
    assertThat((double) nanos).isEqualTo(Math.min(exact, 0x1p63));
    long left = Math.max(1, nanos - 1);
    long passedOn =
        Grpc.timeoutNanos(new DefaultHttpHeaders().add(Grpc.TIMEOUT, Grpc.formatTimeout(left)));
    assertThat(passedOn).isBetween(left - left / 100_000, left);
  }

  private static ClientInfo peerAt(String address) {
    EmbeddedChannel channel = new EmbeddedChannel();
    InetSocketAddress end = new InetSocketAddress(IpLiterals.parse(address), 1);
    new ClientAddresses(end, end).attachTo(channel);
    return new ClientInfo(channel, TRUSTED);
  }
}
