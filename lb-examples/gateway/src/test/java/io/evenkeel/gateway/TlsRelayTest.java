package io.evenkeel.gateway;

import static io.evenkeel.netty.testing.Waits.PATIENCE;
import static io.evenkeel.netty.testing.Waits.inBackground;
import static io.evenkeel.netty.testing.Wire.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.ingress.Ingress;
import io.evenkeel.netty.tcp.TcpProxy;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Pki;
import io.evenkeel.netty.testing.Pki.Issued;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import io.evenkeel.netty.tls.ClientTls;
import io.evenkeel.netty.tls.ServerTls;
import io.netty.handler.ssl.OpenSsl;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The library's relay with BoringSSL on the class path, as it is in the gateway. */
class TlsRelayTest {
  @RegisterExtension final Rig rig = new Rig();

  @ParameterizedTest
  @CsvSource({
    "true, false, true, ",
    "true, false, false, ",
    "true, false, true, mqtt",
    "true, false, false, mqtt",
    "false, true, true, ",
    "false, true, false, "
  })
  void aPeerThatHalfClosesStillGetsEverything(
      boolean clientTls,
      boolean upstreamTls,
      boolean clientEndsFirst,
      String alpn,
      @TempDir Path folder)
      throws Exception {
    assumeTrue(OpenSsl.isAvailable());
    Pki pki = new Pki(folder);
    Issued issued = pki.issue("127.0.0.1");
    Ingress.Builder ingress = Ingress.builder();
    if (clientTls) {
      ingress.tls(ServerTls.builder().certificate(issued.certificate(), issued.key()).build());
    }
    Dialer.Builder dialer = Dialer.builder().connectTimeout(PATIENCE);
    if (upstreamTls) {
      dialer.tls(ClientTls.builder().ca(pki.ca).build());
    }
    Origin origin = upstreamTls ? rig.own(pki.origin(issued, false)) : rig.origin();
    Backend backend =
        rig.own(Backend.builder().dialer(dialer.build()).build(rig.pool(origin.upstream())));
    int port =
        rig.serve(
            TcpProxy.builder()
                .ingress(ingress.build())
                .alpn(alpn == null ? List.of() : List.of(alpn))
                .backend(backend)
                .build()
                .initializer());

    Wire client = clientTls ? rig.own(pki.connect(port, null, null)) : rig.connect(port);
    client.send("hello\r\n");
    Wire upstream = origin.accept();
    assertThat(upstream.line()).isEqualTo("hello");
    Wire first = clientEndsFirst ? client : upstream;
    Wire second = clientEndsFirst ? upstream : client;

    first.send("last words").halfClose();
    assertThat(second.rest()).isEqualTo("last words");
    String reply = noise(1 << 20);
    inBackground(() -> second.send(reply).halfClose());
    String received = first.rest();
    assertThat(received.length()).isEqualTo(reply.length());
    assertThat(received).isEqualTo(reply);
  }
}
