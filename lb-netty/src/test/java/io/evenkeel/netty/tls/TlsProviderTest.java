package io.evenkeel.netty.tls;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.connection.Internals;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.ingress.Ingress;
import io.evenkeel.netty.internal.dial.SocketDialer;
import io.evenkeel.netty.tcp.TcpProxy;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Pki;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.ReferenceCountedOpenSslEngine;
import io.netty.handler.ssl.SslHandler;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * The build runs the TLS tests once for each provider. This fails if a run silently uses the wrong
 * one, as it would if BoringSSL's native library did not load.
 */
@EnabledIfSystemProperty(named = TlsProviderTest.PROVIDER, matches = ".+")
class TlsProviderTest {
  static final String PROVIDER = "evenkeel.test.tls";

  @RegisterExtension final Rig rig = new Rig();
  private final List<Channel> connections = new CopyOnWriteArrayList<>();
  private Pki pki;
  private Ingress ingress;
  private Backend backend;

  @BeforeEach
  void useTlsOnBothSides(@TempDir Path folder) throws Exception {
    pki = new Pki(folder);
    Pki.Issued issued = pki.issue("127.0.0.1");
    ingress =
        Ingress.builder()
            .tls(ServerTls.builder().certificate(issued.certificate(), issued.key()).build())
            .build();
    Dialer.Builder dialer =
        Dialer.builder().connectTimeout(Waits.PATIENCE).tls(ClientTls.builder().ca(pki.ca).build());
    Internals.over(dialer, loop -> noted(SocketDialer.newTcpSocket(loop)));
    Origin origin = rig.own(pki.origin(issued, false)).answering("a");
    backend =
        rig.own(
            Backend.builder()
                .dialer(dialer.build())
                .idleTimeout(ofHours(1))
                .build(rig.pool(origin.upstream())));
  }

  private Channel noted(Channel connection) {
    connections.add(connection);
    return connection;
  }

  /** The providers of the client's connection and of the upstream's, after one request. */
  private List<String> providersOf(ChannelHandler proxy) throws Exception {
    int port = rig.host(pipeline -> noted(pipeline.addLast(proxy).channel()));
    assertThat(rig.own(pki.connect(port, null, null)).ask("GET /").body).isEqualTo("a");
    return connections.stream()
        .map(connection -> connection.pipeline().get(SslHandler.class).engine())
        .map(
            engine ->
                engine instanceof ReferenceCountedOpenSslEngine ? OpenSsl.versionString() : "JDK")
        .toList();
  }

  @Test
  void anHttpListenerUsesTheProviderOfThisRun() throws Exception {
    HttpProxy proxy = HttpProxy.builder().ingress(ingress).backend(backend).build();
    // A dialer without HTTP/2 may carry a tunnel, so it keeps to the JDK.
    assertThat(providersOf(proxy.initializer()))
        .containsExactly(System.getProperty(PROVIDER), "JDK");
  }

  @Test
  void aRelayAlwaysUsesTheJdkBecauseItMustHalfClose() throws Exception {
    TcpProxy proxy = TcpProxy.builder().ingress(ingress).backend(backend).build();
    assertThat(providersOf(proxy.initializer())).containsExactly("JDK", "JDK");
  }
}
