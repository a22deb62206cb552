package io.evenkeel.netty.ingress;

import static io.evenkeel.netty.testing.Waits.PATIENCE;
import static io.evenkeel.netty.testing.Waits.inBackground;
import static io.evenkeel.netty.testing.Wire.noise;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.core.health.Probe;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.health.TcpProbe;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.tcp.TcpProxy;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import io.evenkeel.netty.transport.Transport;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelHandler;
import io.netty.channel.EventLoopGroup;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class IngressTest {
  private static final String V1 = "PROXY TCP4 192.0.2.1 192.0.2.2 1000 80\r\n";
  private static final String V2 =
      "\r\n\r\n\0\r\nQUIT\n"
          + new String(HexFormat.of().parseHex("2111000cc0000201c000020203e80050"), ISO_8859_1);

  @RegisterExtension final Rig rig = new Rig();
  private final Origin origin = rig.origin();
  private final Ingress.Builder ingress = Ingress.builder();
  private final Dialer.Builder dialer = Dialer.builder();

  private Backend backend() {
    return rig.own(Backend.builder().dialer(dialer.build()).build(rig.pool(origin.upstream())));
  }

  private int http() {
    return rig.serve(
        HttpProxy.builder().ingress(ingress.build()).backend(backend()).build().initializer());
  }

  private int tcp() {
    return rig.serve(
        TcpProxy.builder().ingress(ingress.build()).backend(backend()).build().initializer());
  }

  private void assertTurnedAway(int port, String first) {
    assertThatThrownBy(() -> rig.connect(port).send(first).ask("GET /"))
        .isInstanceOf(Wire.Cut.class);
  }

  @Test
  void aTrustedPeersHeaderNamesTheClientAndIsRequired() {
    origin.answering(request -> ok(request.get("x-forwarded-for")));
    ingress.proxyProtocolFrom(List.of("127.0.0.0/8"));
    int port = http();
    Map<String, String> clients =
        Map.of(
            V1,
            "192.0.2.1",
            V2,
            "192.0.2.1",
            "PROXY TCP6 2001:db8::1 ::1 1 2\r\n",
            "2001:db8::1",
            "PROXY UNKNOWN\r\n",
            "127.0.0.1");
    clients.forEach(
        (header, client) ->
            assertThat(rig.connect(port).send(header + request("GET /")).message().body)
                .isEqualTo(client));
    assertTurnedAway(port, "");
    assertTurnedAway(port, "PROXY TCP4 example.test 192.0.2.2 1 2\r\n");
    assertTurnedAway(port, "PROXY TCP4 192.0.2.01 192.0.2.2 1 2\r\n");
    assertThat(origin.requests).hasSize(4);
  }

  @Test
  void nobodyElsesHeaderIsBelieved() {
    ingress.proxyProtocolFrom(List.of("10.0.0.0/8"));
    assertThat(rig.connect(http()).send(V1).ask("GET /").status()).isEqualTo(400);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aRelayPassesTheClientOnInEitherVersion(int version) {
    ingress.proxyProtocolFrom(List.of("127.0.0.1"));
    dialer.proxyProtocol(version);
    rig.connect(tcp()).send((version == 1 ? V2 : V1) + "data").halfClose();
    assertThat(origin.accept().rest()).isEqualTo((version == 1 ? V1 : V2) + "data");
  }

  @Test
  void aConnectionThatNamedAClientServesNoOtherAndAProbeNamesItself() {
    dialer.proxyProtocol(1);
    int port = http();
    for (int round = 0; round < 2; round++) {
      Wire client = rig.connect(port).send(request("GET /"));
      Wire far = origin.accept();
      assertThat(far.line())
          .isEqualTo(
              "PROXY TCP4 127.0.0.1 127.0.0.1 " + client.socket().getLocalPort() + " " + port);
      far.message();
      assertThat(far.send(ok("a")).rest()).isEmpty();
    }
    TcpProbe.builder()
        .dialer(dialer.build())
        .build(rig.group())
        .check(Probe.of(origin.upstream(), PATIENCE));
    Wire probed = origin.accept();
    assertThat(probed.rest())
        .isEqualTo(
            "PROXY TCP4 127.0.0.1 127.0.0.1 "
                + probed.socket().getPort()
                + " "
                + origin.port()
                + "\r\n");
    TcpProbe.builder()
        .dialer(dialer.proxyProtocol(2).build())
        .build(rig.group())
        .check(Probe.of(origin.upstream(), PATIENCE));
    assertThat(origin.accept().rest()).isEqualTo(V2.substring(0, 12) + (char) 0x20 + "\0\0\0");
  }

  @Test
  void aHeaderMayGivePortZero() {
    ingress.proxyProtocolFrom(List.of("127.0.0.1"));
    dialer.proxyProtocol(1);
    String header = "PROXY TCP4 192.0.2.1 192.0.2.2 0 0\r\n";
    rig.connect(tcp()).send(header + "data").halfClose();
    assertThat(origin.accept().rest()).isEqualTo(header + "data");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TCP4 192.0.2.1 192.0.2.2 01 2",
        "TCP4 192.0.2.1 192.0.2.2 +1 2",
        "TCP4 192.0.2.1 192.0.2.2 1 65536",
        "TCP4 192.0.2.1 192.0.2.2 1 2 ",
        "TCP4 192.0.2.1 192.0.2.2 1 2\n",
        "TCP4 192.0.2.1 ::1 1 2",
        "TCP6 192.0.2.1 ::1 1 2",
        "TCP6 fe80::1%1 ::1 1 2",
        "UDP4 192.0.2.1 192.0.2.2 1 2"
      })
  void aLineThatIsNotExactlyAsSpecifiedIsRefused(String line) {
    origin.answering("a");
    ingress.proxyProtocolFrom(List.of("127.0.0.1"));
    assertTurnedAway(http(), "PROXY " + line + "\r\n");
  }

  @Test
  void aLineMayHave107BytesAndNoMore() {
    origin.answering("a");
    ingress.proxyProtocolFrom(List.of("127.0.0.1"));
    int port = http();
    String longest = "PROXY UNKNOWN " + "f".repeat(91);
    assertThat(rig.connect(port).send(longest + "\r\n").ask("GET /").body).isEqualTo("a");
    assertTurnedAway(port, longest + "f\r\n");
  }

  @Test
  void norDoesAnHttp2Connection() {
    dialer.proxyProtocol(1).http2(true);
    Wire client = rig.connect(http()).send(request("GET /"));
    Wire wire = origin.accept();
    assertThat(wire.line()).startsWith("PROXY TCP4");
    H2Wire far = H2Wire.server(wire);
    far.headers(far.next(H2Wire.HEADERS).stream(), true, ":status: 204").next(H2Wire.GOAWAY);
    assertThat(client.message().status()).isEqualTo(204);
  }

  @Test
  void theAddressListsJudgeTheClientNotTheProxyBeforeIt() {
    origin.answering("a");
    ingress.allow(List.of("192.0.2.0/24")).deny(List.of("192.0.2.9"));
    assertTurnedAway(tcp(), "");
    ingress.proxyProtocolFrom(List.of("127.0.0.1"));
    for (int port : List.of(tcp(), http())) {
      assertThat(rig.connect(port).send(V1).ask("GET /").body).isEqualTo("a");
      assertTurnedAway(port, V1.replace("192.0.2.1", "192.0.2.9") + request("GET /"));
      assertTurnedAway(port, V1.replace("192.0.2.1", "198.51.100.1"));
    }
    assertThat(origin.requests).hasSize(2);
  }

  @Test
  void theConnectionLimitFreesAPlaceWhenOneCloses() {
    ingress.maxConnections(1);
    int port = http();
    Wire first = rig.connect(port).send(Wire.request("GET /"));
    origin.accept().readHead();
    origin.answering("a");
    assertTurnedAway(port, "");
    first.halfClose().endsInReset();
    assertThat(rig.connect(port).ask("GET /").body).isEqualTo("a");
  }

  @ParameterizedTest
  @MethodSource("io.evenkeel.netty.testing.Rig#transports")
  void unixSocketsServeAsListenersAndUpstreams(Transport transport, @TempDir Path folder) {
    EventLoopGroup group = rig.on(transport).group();
    BiFunction<String, ChannelHandler, Upstream> listen =
        (name, handler) -> {
          new ServerBootstrap()
              .group(group)
              .channel(transport.unixServerChannelType())
              .childHandler(handler)
              .bind(transport.unixAddress(folder.resolve(name)))
              .syncUninterruptibly();
          return Upstream.of("unix:" + folder.resolve(name));
        };
    Upstream relay =
        listen.apply(
            "tcp", TcpProxy.builder().pool(rig.pool(origin.upstream())).build().initializer());
    Wire client =
        rig.connect(rig.serve(TcpProxy.builder().pool(rig.pool(relay)).build().initializer()))
            .send("hi");
    Wire far = origin.accept();
    assertThat(far.read(2)).isEqualTo("hi");
    client.halfClose();
    assertThat(far.rest()).isEmpty();
    inBackground(() -> far.send(noise(1 << 20)).halfClose());
    assertThat(client.rest()).isEqualTo(noise(1 << 20));

    origin.answering(request -> ok(request.get("x-forwarded-for")));
    Upstream inner =
        listen.apply(
            "http",
            HttpProxy.builder()
                .trustedProxies(List.of("unix"))
                .pool(rig.pool(origin.upstream()))
                .build()
                .initializer());
    UpstreamPool outer = rig.pool(Upstream.of("unix:" + folder.resolve("missing")), inner);
    assertThat(
            rig.connect(rig.serve(HttpProxy.builder().pool(outer).build().initializer()))
                .ask("GET /")
                .body)
        .isEqualTo("127.0.0.1, unknown");
  }
}
