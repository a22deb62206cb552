package io.evenkeel.gateway;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.testing.Pki;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.StandardConstants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A listener's {@code tls} in a process of its own, since that sets a property of the JDK. */
class TlsKeysIT {
  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;

  private Child start(String protocol) throws Exception {
    Files.writeString(
        folder.resolve("gateway.yaml"),
        """
        listeners:
          - bind: 127.0.0.1:0
            protocol: %s
            pool: db
            tls:
              certificates:
                - {certificate: a.test.pem, key: a.test.key}
                - {certificate: my_db.test.pem, key: my_db.test.key}
              client-ca: ca.pem
              alpn: [postgresql]
        pools: {db: {upstreams: ["%s"]}}
        """
            .formatted(protocol, rig.origin().answering("db").upstream()));
    return rig.own(Child.gateway(folder, "-f", "gateway.yaml"));
  }

  /** With {@code client-ca} the provider is the JDK, which by itself refuses such a name. */
  @Test
  void aTcpListenerNegotiatesItsProtocolForANameWithAnUnderscore() throws Exception {
    Pki pki = new Pki(folder);
    Pki.Issued user = pki.issue("a.test");
    pki.issue("my_db.test");
    Child gateway = start("tcp");
    Waits.onceStarted(() -> assertThat(gateway.output()).contains("Listening on"));

    Wire client = rig.own(pki.connect(gateway.listenerPort(), null, user));
    SSLSocket socket = (SSLSocket) client.socket();
    SSLParameters parameters = socket.getSSLParameters();
    byte[] name = "my_db.test".getBytes(US_ASCII);
    parameters.setServerNames(List.of(new SNIServerName(StandardConstants.SNI_HOST_NAME, name) {}));
    parameters.setApplicationProtocols(new String[] {"postgresql"});
    socket.setSSLParameters(parameters);

    assertThat(client.ask("GET /").body).isEqualTo("db");
    assertThat(Pki.peerOf(client)).isEqualTo("CN=my_db.test");
    assertThat(socket.getApplicationProtocol()).isEqualTo("postgresql");
  }

  @Test
  void anHttpListenerTakesNoAlpn() throws Exception {
    Child gateway = start("http");

    Waits.onceStarted(
        () -> assertThat(gateway.output()).contains("'alpn' applies only to a tcp listener"));
  }
}
