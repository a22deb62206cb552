package io.evenkeel.gateway;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;

/** Headless Chromium, through the few WebDriver commands that the tests need. */
final class Browser implements AutoCloseable {
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Child driver;
  private final String session;

  Browser(Path folder) throws Exception {
    boolean installed = Child.isInstalled("chromedriver");
    assertThat(installed || !Boolean.getBoolean("large"))
        .as("-Dlarge needs chromium-driver")
        .isTrue();
    assumeTrue(installed, "needs Chromium and chromedriver");
    String base;
    // With port 0 it takes one that is free on IPv6, and exits if IPv4's is not. A bound socket
    // keeps a port from others, but not from a listener that asks for it.
    try (Socket reserved = new Socket()) {
      reserved.setReuseAddress(true);
      reserved.bind(new InetSocketAddress("127.0.0.1", 0));
      driver = new Child(folder, List.of("chromedriver", "--port=" + reserved.getLocalPort()));
      base = "http://127.0.0.1:" + driver.port("successfully on port (\\d+)\\.") + "/session";
    }
    String flags =
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
            + " --disable-component-update --disable-sync --no-proxy-server --window-size=1200,860"
            + (System.getProperty("user.name").equals("root") ? " --no-sandbox" : "");
    String arguments =
        Stream.concat(
                Stream.of(flags.split(" ")),
                Stream.of("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
            .map(Browser::json)
            .collect(joining(","));
    String answer =
        call(
            "POST",
            base,
            "{\"capabilities\":{\"alwaysMatch\":{\"goog:chromeOptions\":{\"args\":["
                + arguments
                + "]}}}}");
    session = base + "/" + answer.replaceFirst("(?s).*\"sessionId\":\"(\\w+)\".*", "$1");
  }

  void open(String url) throws Exception {
    call("POST", session + "/url", "{\"url\":" + json(url) + "}");
  }

  /** Evaluates an expression in the page, awaiting it if it is a promise. */
  String evaluate(String expression) throws Exception {
    String script = "return Promise.resolve(" + expression + ").then(String)";
    return value(
        call("POST", session + "/execute/sync", "{\"args\":[],\"script\":" + json(script) + "}"));
  }

  void resize(int width) throws Exception {
    call(
        "POST",
        session + "/goog/cdp/execute",
        "{\"cmd\":\"Emulation.setDeviceMetricsOverride\",\"params\":{\"width\":"
            + width
            + ",\"height\":700,\"deviceScaleFactor\":1,\"mobile\":true}}");
  }

  String text() throws Exception {
    return evaluate("document.body.innerText");
  }

  byte[] screenshot() throws Exception {
    return Base64.getDecoder().decode(value(call("GET", session + "/screenshot", "")));
  }

  private String call(String method, String url, String body) throws Exception {
    var request =
        HttpRequest.newBuilder(URI.create(url))
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    var answer = http.send(request.build(), BodyHandlers.ofString());
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
    return answer.body();
  }

  private static String value(String answer) {
    return StringEscapeUtils.unescapeJson(
        answer.substring("{\"value\":\"".length(), answer.lastIndexOf('"')));
  }

  private static String json(String text) {
    return "\"" + StringEscapeUtils.escapeJson(text) + "\"";
  }

  @Override
  public void close() throws Exception {
    try (driver) {
      call("DELETE", session, "");
    }
  }
}
