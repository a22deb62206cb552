package io.evenkeel.gateway;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The status page in a real browser, and who may use the admin routes. */
class AdminIT {
  private static final String NAME = "<img src=x onerror=alert(1)>&";
  private static final String TOKEN = "sixteen-or-more-characters";

  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;
  private final Origin origin = rig.origin().answering("a");

  private Child gateway(String adminKeys) throws IOException {
    Files.writeString(
        folder.resolve("gateway.yaml"),
        """
        listeners: [{bind: "127.0.0.1:0", pool: "%s"}]
        pools: {"%1$s": {upstreams: ["%s", "%s"], health-check: {}}}
        admin: {bind: "127.0.0.1:0"%s}
        """
            .formatted(NAME, origin.upstream(), rig.refusing(), adminKeys));
    return rig.own(Child.gateway(folder, "-f", "gateway.yaml"));
  }

  private int status(Child gateway, String request, String... fields) {
    return rig.connect(gateway.adminPort())
        .send(head(request + " HTTP/1.1", fields))
        .message()
        .status();
  }

  @Test
  void thePageShowsStatesAsTextAndItsButtonsDrainAndRestore() throws Exception {
    Browser browser = rig.own(new Browser(folder));
    Child gateway = gateway(", token: " + TOKEN);
    browser.open("http://127.0.0.1:" + gateway.adminPort() + "/");
    eventually(
        () ->
            assertThat(browser.text())
                .contains("asks for its admin token")
                .doesNotContain("127.0.0.1"));
    browser.evaluate(
        "(document.getElementById('token').value = 'wröng €', document.querySelector('form button').click())");
    eventually(() -> assertThat(browser.text()).contains("That token was refused."));
    browser.evaluate(
        "(document.getElementById('token').value = '"
            + TOKEN
            + "', document.querySelector('form button').click())");
    eventually(
        () -> assertThat(browser.text()).contains(NAME, "available", "unhealthy", "refused"));
    assertThat(browser.evaluate("document.images.length")).isEqualTo("0");

    Wire client = rig.connect(gateway.listenerPort());
    eventually(
        () -> {
          client.ask("GET /");
          assertThat(
                  browser.evaluate(
                      "[...document.querySelectorAll('.rate span')].some(it => it.textContent > 0)"))
              .isEqualTo("true");
        });
    String press =
        "document.querySelector('[aria-label$=\\' " + origin.upstream() + "\\']').click()";
    browser.evaluate("(window.confirm = () => true, " + press + ")");
    eventually(() -> assertThat(browser.text()).contains("draining", "Restore"));
    assertThat(client.ask("GET /").status()).isEqualTo(503);
    browser.evaluate(press);
    eventually(() -> assertThat(client.ask("GET /").status()).isEqualTo(200));
  }

  @Test
  void aPageFromAnotherOriginCanNeitherReadNorAct() throws Exception {
    Browser browser = rig.own(new Browser(folder));
    Child gateway = gateway("");
    String admin = "http://127.0.0.1:" + gateway.adminPort();
    String drain =
        "/drain?address=" + origin.upstream() + "&pool=" + URLEncoder.encode(NAME, UTF_8);
    browser.open(
        "http://"
            + rig.origin().answering(request -> ok("hi", "Content-Type: text/html")).upstream());
    assertThat(
            browser.evaluate("fetch('" + admin + "/status').then(() => 'read', () => 'blocked')"))
        .isEqualTo("blocked");
    browser.evaluate(
        "fetch('" + admin + drain + "', {method: 'POST', mode: 'no-cors'}).catch(() => 0)");
    Wire client = rig.connect(gateway.listenerPort());
    assertThat(client.ask("GET /").status()).isEqualTo(200);

    assertThat(status(gateway, "POST " + drain, "Host: localhost")).isEqualTo(200);
    assertThat(client.ask("GET /").status()).isEqualTo(503);
  }

  @Test
  void aForeignHostOrAMissingTokenIsRefused() throws IOException {
    Child open = gateway("");
    assertThat(status(open, "GET /status", "Host: [::1]:1")).isEqualTo(200);
    assertThat(status(open, "GET /status", "Host: 127.0.0.1.evil.test")).isEqualTo(403);
    assertThat(status(open, "POST /reload", "Host: localhost", "Origin: null")).isEqualTo(403);
    assertThat(status(open, "GET /reload", "Host: localhost")).isEqualTo(405);
    assertThat(status(open, "POST /drain?pool=none&address=a:1", "Host: localhost")).isEqualTo(404);

    Child guarded = gateway(", token: " + TOKEN);
    assertThat(status(guarded, "GET /status", "Host: localhost", "Authorization: Bearer wrong"))
        .isEqualTo(401);
    assertThat(status(guarded, "POST /reload", "Host: localhost")).isEqualTo(401);
    assertThat(status(guarded, "GET /status", "Host: lb.test", "Authorization: Bearer " + TOKEN))
        .isEqualTo(200);
    eventually(() -> assertThat(status(guarded, "GET /ready", "Host: lb.test")).isEqualTo(200));
  }

  /** Retakes the manual's picture; {@code -Dscreenshot=FILE} names where it goes. */
  @Test
  @EnabledIfSystemProperty(
      named = "screenshot",
      matches = ".+",
      disabledReason = "runs with -Dscreenshot=FILE")
  void theDemosPageShowsAnOriginGoing() throws Exception {
    Browser browser = rig.own(new Browser(folder));
    browser.open(
        "http://127.0.0.1:"
            + rig.own(Child.gateway(folder, "demo", "--port", "0")).adminPort()
            + "/");
    String samples = "document.querySelector('polyline')?.points.length >= 50";
    await()
        .atMost(ofSeconds(90))
        .pollInterval(ofSeconds(1))
        .until(
            () -> browser.evaluate(samples).equals("true") && browser.text().contains("unhealthy"));
    Files.write(Path.of(System.getProperty("screenshot")), browser.screenshot());
  }
}
