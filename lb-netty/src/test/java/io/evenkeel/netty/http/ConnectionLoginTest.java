package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Wire;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** NTLM and Negotiate log in a connection, rather than a request. */
class ConnectionLoginTest extends ProxyTest {
  private final Origin second = rig.origin();

  /** Each connection answers with the name of whoever has logged in on it. */
  private static void serve(Wire far) {
    String challenged = null;
    String user = "nobody";
    while (far.hasInput()) {
      String credentials = String.valueOf(far.message().get("authorization"));
      String[] words = credentials.split(" ", -1);
      if (credentials.contains(" hello ")) {
        challenged = words[2];
      } else if (credentials.contains(" proof ") && words[2].equals(challenged)) {
        user = challenged;
      }
      far.send(ok(user));
    }
  }

  private Wire startInTurns() {
    rig.keepToOneLoop(); // only clients on one loop could share a connection
    origin.serving(ConnectionLoginTest::serve);
    second.serving(ConnectionLoginTest::serve);
    return start(
        rig.pool(
            pool -> pool.balancer(Balancer.roundRobin()), origin.upstream(), second.upstream()));
  }

  private void expectStrangersToStayOut() {
    Wire stranger = rig.connect(port);
    for (int request = 0; request < 4; request++) {
      assertThat(stranger.ask("GET /").body).isEqualTo("nobody");
    }
  }

  private void logIn(Wire client, String scheme) {
    client.ask("GET /", "Authorization: " + scheme + " hello ann");
    expectStrangersToStayOut();
    assertThat(client.ask("GET /", "Authorization: " + scheme + " proof ann").body)
        .isEqualTo("ann");
    assertThat(client.ask("POST /").body).isEqualTo("ann");
    expectStrangersToStayOut();
  }

  @Test
  void aLoginKeepsItsUpstreamAndConnectionAndSharesThemWithNobody() {
    logIn(startInTurns(), "NTLM");
    logIn(rig.connect(port), "negotiate");
  }

  @Test
  void aLoginCompletesWhereConnectionsAreOtherwiseUsedOnce() {
    backend.idleTimeout(Duration.ZERO).dialer(Dialer.builder().proxyProtocol(1).build());
    Wire client = start().send(request("GET /", "Authorization: NTLM hello"));
    Wire far = origin.accept();
    far.line();
    far.readHead();
    far.send(ok("challenge"));
    client.message();
    client.send(request("GET /proof", "Authorization: NTLM proof"));
    assertThat(far.readHead().target()).isEqualTo("/proof");
  }

  @Test
  void theConnectionClosesWithItsClient() {
    backend.idleTimeout(ofHours(1));
    Wire client = start().send(request("GET /", "Authorization: NTLM hello"));
    Wire far = arrival().send(ok("challenge"));
    client.message();
    client.close();
    assertThat(far.rest()).isEmpty();
  }

  @Test
  void usersWhoShareAFrontProxysConnectionDoNotShareALogin() {
    settings.trustedProxies(List.of("127.0.0.1"));
    Wire front = startInTurns();
    String ann = "X-Forwarded-For: 192.0.2.1";
    front.ask("GET /", ann, "Authorization: NTLM hello ann");
    front.ask("GET /", ann, "Authorization: NTLM proof ann");
    for (int request = 0; request < 4; request++) {
      assertThat(front.ask("GET /", "X-Forwarded-For: 192.0.2.2").body).isEqualTo("nobody");
      assertThat(front.ask("GET /", ann).body).isEqualTo("ann");
    }
  }
}
