package io.evenkeel.gateway;

import static io.evenkeel.netty.testing.Wire.head;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.gateway.config.ConfigFile;
import io.evenkeel.gateway.server.Gateway;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import io.evenkeel.netty.transport.Transport;
import java.net.InetSocketAddress;
import java.util.Locale;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scrapers and the status page keep their connections, and those must follow a reload too. */
class AdminTokenTest {
  private static final String OLD = "the-token-that-was";
  private static final String NEW = "the-token-that-is-now";

  @RegisterExtension final Rig rig = new Rig();
  private volatile String admin = "admin: {bind: '127.0.0.1:0', token: " + OLD + "}";
  private Gateway gateway;
  private Wire kept;

  @BeforeEach
  void connect() {
    String rest = "listeners: [{bind: '127.0.0.1:0', filters: [respond]}]\npools: {}\n";
    gateway =
        rig.own(
            Gateway.start(() -> ConfigFile.parseYaml("file", rest + admin), Transport.best(), 1));
    kept = rig.connect(Integer.parseInt(gateway.adminAddress().replaceFirst(".*:", "")));
    assertThat(send("GET /status", "Bearer " + OLD).message().status()).isEqualTo(200);
  }

  private Wire send(String request, String credentials) {
    return kept.send(
        head(request + " HTTP/1.1", "Host: localhost", "Authorization: " + credentials));
  }

  private void reload(String next) {
    admin = next;
    assertThat(send("POST /reload", "Bearer " + OLD).message().status()).isEqualTo(200);
  }

  @Test
  void aNewTokenHoldsForOpenConnections() {
    reload(admin.replace(OLD, NEW));
    assertThat(send("GET /status", "Bearer " + OLD).message().status()).isEqualTo(401);
    assertThat(send("GET /status", "Bearer " + NEW).message().status()).isEqualTo(200);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "admin: {bind: '127.0.0.1:%d'}"})
  void aListenerThatHasGoneOrMovedServesItsOldConnectionsNoMore(String next) {
    reload(next.formatted(((InetSocketAddress) rig.refusing().address()).getPort()));
    assertThat(send("GET /status", "Bearer " + OLD).rest()).isEmpty();
  }

  @Test
  void theSchemeMayBeInAnyCaseButNotTheToken() {
    assertThat(send("GET /status", "bearer  " + OLD).message().status()).isEqualTo(200);
    assertThat(send("GET /status", "Bearer " + OLD.toUpperCase(Locale.ROOT)).message().status())
        .isEqualTo(401);
    assertThat(send("GET /status", OLD).message().status()).isEqualTo(401);
  }
}
