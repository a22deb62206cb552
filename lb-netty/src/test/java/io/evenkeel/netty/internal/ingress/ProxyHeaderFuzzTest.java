package io.evenkeel.netty.internal.ingress;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.internal.IpLiterals;
import io.evenkeel.netty.ingress.Ingress;
import io.evenkeel.netty.internal.channel.ClientAddresses;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A client is admitted as the one that its PROXY header names, with every byte that follows. */
public class ProxyHeaderFuzzTest {

  private static final String SIGNATURE = "\r\n\r\n\0\r\nQUIT\n";

  private record Admitted(Optional<ClientAddresses> ends, String rest) {}

  static List<String> seeds() {
    return List.of(
        "PROXY TCP4 192.0.2.1 192.0.2.2 1000 80\r\ndata",
        "PROXY TCP6 2001:db8::1 ::ffff:192.0.2.2 1 65535\r\n",
        "PROXY TCP6 ::1 ::ffff:096.0.2.2 1 2\r\n",
        "PROXY TCP4 192.0.2.1 192.0.2.2 0 0\r\n",
        "PROXY UNKNOWN anything\r\ndata",
        v2("2111000cc0000201c000020203e80050") + "data",
        v2("20000000"),
        v2("21210024" + "20010db8".repeat(8) + "00010002"),
        v2("2111001fc0000201c000020203e80050" + "0100026832" + "20000b0100000000210003312e33"),
        // A socket's path that looks like an address
        v2("213100d8") + ("192.0.2.1" + "\0".repeat(99)).repeat(2));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("seeds")
  void holdsForEachSeed(String seed) throws Exception {
    fuzzerTestOneInput(seed.getBytes(ISO_8859_1));
  }

  public static void fuzzerTestOneInput(byte[] input) throws UnknownHostException {
    Admitted admitted = admit(input, input.length);
    if (admitted != null) {
      String text = new String(input, ISO_8859_1);
      assertThat(admitted).isEqualTo(text.startsWith("PROXY ") ? readV1(text) : readV2(text));
    }
    assertThat(admit(input, input.length / 2)).isEqualTo(admitted);
  }

  /** Null unless the client gets in. */
  private static Admitted admit(byte[] input, int split) {
    IngressPipeline open = (IngressPipeline) Ingress.builder().build();
    EmbeddedChannel channel =
        new EmbeddedChannel(new ProxyLineDecoder(), new ProxyHeaderHandler(open));
    List<ByteBuf> pieces =
        List.of(
            Unpooled.copiedBuffer(input, 0, split),
            Unpooled.copiedBuffer(input, split, input.length - split));
    Admitted admitted = null;
    try {
      pieces.forEach(piece -> feed(channel, piece));
      channel.checkException();
      if (channel.pipeline().get(ProxyHeaderHandler.class) == null && channel.isActive()) {
        String rest =
            channel.inboundMessages().stream()
                .map(it -> ((ByteBuf) it).toString(ISO_8859_1))
                .collect(joining());
        admitted = new Admitted(Optional.ofNullable(ClientAddresses.of(channel)), rest);
      }
    } catch (DecoderException | NoSuchElementException refused) {
      // The second is of embedded channels only: a close takes the decoder away while it runs.
      assertThat(channel.isActive()).isFalse();
    }
    assertThat(admitted != null || channel.inboundMessages().isEmpty()).isTrue();
    channel.releaseInbound();
    channel.pipeline().close();
    assertThat(pieces).allMatch(piece -> piece.refCnt() == 0 || piece.capacity() == 0);
    return admitted;
  }

  private static void feed(EmbeddedChannel channel, ByteBuf piece) {
    if (channel.isActive()) {
      channel.pipeline().fireChannelRead(piece);
    } else {
      piece.release();
    }
  }

  private static Admitted readV1(String text) {
    String[] lineAndRest = text.split("\r\n", 2);
    String[] words = lineAndRest[0].split(" ", -1);
    return new Admitted(
        words[1].equals("UNKNOWN")
            ? Optional.empty()
            : Optional.of(new ClientAddresses(end(words[2], words[4]), end(words[3], words[5]))),
        lineAndRest[1]);
  }

  private static InetSocketAddress end(String address, String port) {
    return new InetSocketAddress(requireNonNull(IpLiterals.parse(address)), Integer.parseInt(port));
  }

  private static Admitted readV2(String text) throws UnknownHostException {
    assertThat(text).startsWith(SIGNATURE);
    ByteBuffer in = ByteBuffer.wrap(text.getBytes(ISO_8859_1)).position(16);
    String rest = text.substring(16 + in.getChar(14));
    int family = in.get(13) >> 4;
    if (in.get(12) == 0x20 || (family != 1 && family != 2)) {
      return new Admitted(Optional.empty(), rest);
    }
    byte[] source = new byte[family == 1 ? 4 : 16];
    byte[] target = source.clone();
    in.get(source).get(target);
    ClientAddresses ends =
        new ClientAddresses(
            new InetSocketAddress(InetAddress.getByAddress(source), in.getChar()),
            new InetSocketAddress(InetAddress.getByAddress(target), in.getChar()));
    return new Admitted(Optional.of(ends), rest);
  }

  private static String v2(String hex) {
    return SIGNATURE + new String(HexFormat.of().parseHex(hex), ISO_8859_1);
  }
}
