package io.evenkeel.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.evenkeel.core.upstream.LoadReport;
import java.io.IOException;
import java.net.InetSocketAddress;
import javax.net.ssl.SSLContext;

/** An HTTP/1.1 member, whose answers report a utilization of 0.25. */
public final class HttpTestServer extends TestServer {
  static {
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  /** The last call's method, target, host and body. */
  public volatile String lastRequest;

  /** Where /moved leads. */
  public volatile String location;

  private final SSLContext tls;
  private HttpServer server;

  public HttpTestServer() {
    this(null);
  }

  public HttpTestServer(SSLContext tls) {
    this.tls = tls;
  }

  @Override
  public void start() throws IOException {
    InetSocketAddress address = new InetSocketAddress(HOST, port);
    server = tls == null ? HttpServer.create(address, 0) : HttpsServer.create(address, 0);
    if (server instanceof HttpsServer secure) {
      secure.setHttpsConfigurator(new HttpsConfigurator(tls));
    }
    server.createContext("/", this::serve);
    server.start();
    port = server.getAddress().getPort();
  }

  private void serve(HttpExchange call) throws IOException {
    Behaviour now = behaviour;
    String body = new String(call.getRequestBody().readAllBytes(), UTF_8);
    lastRequest =
        String.join(
                " ",
                call.getRequestMethod(),
                call.getRequestURI().toString(),
                call.getRequestHeaders().getFirst("Host"),
                body)
            .strip();
    calls.incrementAndGet();
    if (call.getRequestURI().getPath().equals("/moved")) {
      call.getResponseHeaders().add("Location", location);
      answer(call, 303);
      return;
    }
    switch (now) {
      case ANSWER -> answer(call, 200);
      case SLOW -> slowly(() -> answer(call, 200));
      case FREEZE -> {}
      case REFUSE -> answer(call, 503);
      case BREAK -> call.close();
      case STALL -> {
        call.sendResponseHeaders(200, 0);
        call.getResponseBody().write("the start".getBytes(UTF_8));
        call.getResponseBody().flush();
      }
    }
  }

  private void answer(HttpExchange call, int status) {
    byte[] body = name().getBytes(UTF_8);
    try (call) {
      call.getResponseHeaders().add("Content-Type", "text/plain");
      call.getResponseHeaders().add(LoadReport.HEADER, "TEXT application_utilization=0.25");
      call.sendResponseHeaders(status, body.length);
      call.getResponseBody().write(body);
    } catch (IOException expected) {
      // The client has left.
    }
  }

  @Override
  public void stop() {
    server.stop(0);
  }
}
