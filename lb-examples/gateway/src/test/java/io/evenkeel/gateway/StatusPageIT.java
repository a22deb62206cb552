package io.evenkeel.gateway;

import static io.evenkeel.netty.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class StatusPageIT {
  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;

  private Browser browser;
  private Child gateway;

  private void open(String upstreams) throws Exception {
    browser = rig.own(new Browser(folder));
    Files.writeString(
        folder.resolve("gateway.yaml"),
        """
        listeners: [{bind: "127.0.0.1:0", pool: app}]
        pools: {app: {upstreams: [%s]}}
        admin: {bind: "127.0.0.1:0"}
        """
            .formatted(upstreams));
    gateway = rig.own(Child.gateway(folder, "-f", "gateway.yaml"));
    browser.open("http://127.0.0.1:" + gateway.adminPort() + "/");
    shows("upstreams healthy");
  }

  private void shows(String... texts) {
    eventually(() -> assertThat(browser.text()).contains(texts));
  }

  private void click(String selector) throws Exception {
    browser.evaluate("document.querySelector('" + selector + "').click()");
  }

  private void search(String text) throws Exception {
    browser.evaluate(
        "(search.value = '"
            + text
            + "', search.dispatchEvent(new Event('input', {bubbles: true})))");
  }

  private String addresses() throws Exception {
    return browser.evaluate("[...document.querySelectorAll('.address')].map(it => it.textContent)");
  }

  private void awaitARefresh() throws Exception {
    String samples = "document.querySelector('polyline').points.length";
    String before = browser.evaluate(samples);
    eventually(() -> assertThat(browser.evaluate(samples)).isNotEqualTo(before));
  }

  @Test
  void anyUpstreamOfALargePoolCanBeFoundAndTroubleComesFirst() throws Exception {
    open(
        IntStream.range(1000, 1600)
            .mapToObj(port -> "'127.0.0.1:" + port + "'")
            .collect(Collectors.joining(",")));
    search(" :1599");
    assertThat(addresses()).isEqualTo("127.0.0.1:1599");
    click("td button");
    shows("599 of 600 upstreams healthy");

    search("");
    assertThat(addresses()).startsWith("127.0.0.1:1599,127.0.0.1:1000,");
    click("#troubled");
    assertThat(addresses()).isEqualTo("127.0.0.1:1599");
    click("#troubled");
    click(".more");
    click(".more");
    assertThat(addresses().split(",", -1)).hasSize(600);
  }

  @Test
  void aLoneUpstreamFromItsFailuresToTheGatewaysEnd() throws Exception {
    String address =
        rig.origin()
            .answering(request -> Wire.head("HTTP/1.1 500 X", "Content-Length: 0"))
            .upstream()
            .authority();
    open("'" + address + "'");
    assertThat(rig.connect(gateway.listenerPort()).ask("GET /").status()).isEqualTo(500);
    shows("failing", "0 of 1 upstreams healthy");

    browser.evaluate("getSelection().selectAllChildren(document.querySelector('.address'))");
    awaitARefresh();
    assertThat(browser.evaluate("getSelection()")).isEqualTo(address);

    Files.writeString(folder.resolve("gateway.yaml"), "<b>: 1");
    browser.evaluate("fetch('reload', {method: 'POST'})");
    click("#listeners summary");
    shows("failed: gateway.yaml:1: unknown key '<b>'", "(http, to pool app)", "Memory budget:");

    browser.resize(360);
    assertThat(browser.evaluate("document.querySelector('.address').getClientRects().length"))
        .as("lines")
        .isEqualTo("1");
    assertThat(browser.evaluate("document.documentElement.scrollWidth")).isEqualTo("360");

    browser.evaluate("window.confirm = question => !(window.asked = question)");
    click("td button");
    assertThat(browser.evaluate("window.asked")).contains("no other available upstream");
    awaitARefresh();
    assertThat(browser.text()).doesNotContain("draining");

    gateway.close();
    shows("The gateway does not answer.", "Stale: what follows is");
    browser.evaluate("window.confirm = () => true");
    click("td button");
    shows("Could not drain " + address);
  }
}
