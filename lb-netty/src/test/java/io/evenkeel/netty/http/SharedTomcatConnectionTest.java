package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.H2Wire.DATA;
import static io.evenkeel.netty.testing.H2Wire.HEADERS;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.Wire;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;
import org.apache.coyote.http2.Http2Protocol;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tomcat, which ends a connection whose resets, PINGs and small frames outweigh its requests. */
class SharedTomcatConnectionTest extends SharedConnectionFixture {
  @TempDir static Path directory;
  private final Http2Protocol http2 = new Http2Protocol();
  private final Set<Integer> proxyPorts = ConcurrentHashMap.newKeySet();

  private final class Calls extends HttpServlet {
    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      proxyPorts.add(request.getRemotePort());
      arrived.incrementAndGet();
      switch (request.getRequestURI()) {
        case "/test/Hold" -> released.join();
        case "/count" -> response.getWriter().print(request.getInputStream().readAllBytes().length);
        case "/large" -> response.getOutputStream().write(new byte[600_000]);
        case "/echo" -> {
          response.flushBuffer();
          for (int octet; (octet = request.getInputStream().read()) >= 0; response.flushBuffer()) {
            response.getOutputStream().write(octet);
          }
        }
        default -> response.setStatus(403);
      }
    }
  }

  private void start() throws LifecycleException {
    startWithoutBystander();
    startBystander();
  }

  private void startWithoutBystander() throws LifecycleException {
    Tomcat tomcat = new Tomcat();
    tomcat.setSilent(true);
    tomcat.setBaseDir(directory.toString());
    Connector connector = new Connector();
    connector.setPort(0);
    connector.setProperty("address", "127.0.0.1");
    http2.setMaxConcurrentStreamExecution(100);
    connector.addUpgradeProtocol(http2);
    tomcat.setConnector(connector);
    Context context = tomcat.addContext("", null);
    Tomcat.addServlet(context, "calls", new Calls()).addMapping("/*");
    tomcat.start();
    rig.own(tomcat::destroy);
    rig.own(tomcat::stop);
    startProxy(connector.getLocalPort());
  }

  /** Sends each byte in a frame of its own, which the proxy has read before the next is sent. */
  private static void drip(H2Wire client, int bytes) {
    for (int count = 0; count < bytes; count++) {
      client.data(1, false, "x").roundTrip();
    }
  }

  @Test
  void ordinaryRequestsShareOneConnection() throws Exception {
    start();
    Wire client = rig.connect(port);
    for (int count = 0; count < 20; count++) {
      client.send(Wire.request("POST /count", "Content-Length: 2") + "ab");
      assertThat(client.message().body).isEqualTo("2");
    }
    cancelCalls(openCalls(10, "/test/Hold", true), 10);
    openCalls(1, "/test/Hold", true);

    assertThat(proxyPorts).hasSize(1);
    expectBystanderUnharmed();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 30})
  void cancelledRequestsHarmNobody(int atOnce) throws Exception {
    start();
    for (int count = 0; count < 30; count += atOnce) {
      cancelCalls(openCalls(atOnce, "/test/Hold", true), atOnce);
    }

    expectBystanderUnharmed();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 20})
  void cancelledUploadsHarmNobody(int atOnce) throws Exception {
    start();
    for (int count = 0; count < 20; count += atOnce) {
      cancelCalls(openCalls(atOnce, "/count", false), atOnce);
    }

    expectBystanderUnharmed();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 20})
  void uploadsThatTomcatResetsHarmNobody(int atOnce) throws Exception {
    start();
    for (int count = 0; count < 20; count += atOnce) {
      H2Wire client = openCalls(atOnce, "/forbidden", false);
      for (int answers = 0; answers < atOnce; answers++) {
        assertThat(client.skipTo(HEADERS).get(":status")).isEqualTo("403");
      }
    }

    expectBystanderUnharmed();
  }

  @Test
  void theVeryFirstUploadsDoNotShareAConnection() throws Exception {
    startWithoutBystander();
    openCalls(20, "/count", false);

    assertThat(proxyPorts).hasSize(20);
  }

  @Test
  void livenessChecksHarmNobody() throws Exception {
    start();
    H2Wire client = connect();
    for (int stream = 1; stream < 10; stream += 2) {
      client.request(
          stream, true, "POST /test/Hold", "content-type: application/grpc", "grpc-timeout: 300m");
      assertThat(client.next(HEADERS).get("grpc-status")).isEqualTo("4");
    }

    expectBystanderUnharmed();
  }

  @ParameterizedTest
  @ValueSource(strings = {"content-length: 500", "x-length: unknown"})
  void anUploadInTinyFramesArrivesWholeAndHarmsNobody(String header) throws Exception {
    start();
    H2Wire client = connect().request(1, false, "POST /count", header);
    awaitArrivals(2);
    drip(client, 500);

    client.data(1, true, "").next(HEADERS);
    assertThat(client.body()).isEqualTo("500");
    assertThat(proxyPorts).hasSize(1);
    expectBystanderUnharmed();
  }

  @Test
  void aClientsTinyWindowUpdatesDoNotReachTomcat() throws Exception {
    start();
    H2Wire client = H2Wire.client(rig.connect(port), H2Wire.INITIAL_WINDOW, 1);
    client.request(1, true, "GET /large").next(HEADERS);
    for (int count = 0; count < 300; count++) {
      assertThat(client.next(DATA).payload()).hasSize(1);
      client.grant(1, 1);
    }

    assertThat(client.grant(0, 1 << 20).grant(1, 1 << 20).body()).hasSize(600_000 - 300);
    expectBystanderUnharmed();
  }

  @Test
  void aDialogueInTinyFramesGoesOnIfTomcatIsSetToAllowIt() throws Exception {
    http2.setOverheadDataThreshold(0);
    start();
    H2Wire client = connect().request(1, false, "POST /echo");
    client.next(HEADERS);
    expectBystanderUnharmed();

    for (int turn = 0; turn < 50; turn++) {
      assertThat(client.data(1, false, "x").next(DATA).payload()).isEqualTo("x");
    }
  }

  @Test
  void aDialogueThatTomcatWouldEndHarmsNobody() throws Exception {
    start();
    H2Wire client = connect().request(1, false, "POST /echo");
    client.next(HEADERS);
    assertThat(client.data(1, false, "x").next(DATA).payload()).isEqualTo("x");
    drip(client, 3);

    // This call takes longer than the three bytes wait for more, and must not join them.
    H2Wire other = connect();
    other.request(
        1, true, "POST /test/Hold", "content-type: application/grpc", "grpc-timeout: 600m");
    assertThat(other.next(HEADERS).get("grpc-status")).isEqualTo("4");
    assertThat(proxyPorts).hasSize(2);

    assertThat(client.data(1, true, "").body()).isEqualTo("xxx");
    expectBystanderUnharmed();
  }
}
