package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.load.GrpcLoad;
import io.evenkeel.benchmarks.load.H2load;
import io.evenkeel.benchmarks.load.LoadGenerator;
import io.evenkeel.benchmarks.load.Wrk;
import java.net.URI;
import java.util.List;

/** One kind of traffic, and the names of the proxies that are compared on it. */
record Workload(
    String name,
    String title,
    Protocol protocol,
    int bodyBytes,
    LoadGenerator load,
    List<String> proxies) {
  /** What the proxy understands of the traffic. */
  enum Protocol {
    HTTP,
    /** HTTP/1.1 or 2 over TLS from the client, and plain HTTP/1.1 to the origins. */
    HTTPS,
    /** HTTP/2 without TLS, on both sides. */
    GRPC,
    TCP
  }

  static final int CONNECTIONS = 64;

  private static final int SMALL = 1024;
  private static final int LARGE = 256 * 1024;
  private static final int POSTED = 512;
  private static final int USERS = 1000;

  /** Debian's nginx neither relays TCP nor checks tokens. */
  private static final List<String> WITHOUT_NGINX = List.of(Haproxy.NAME, Gateway.NAME);

  private static final List<String> C_PROXIES =
      List.of(Haproxy.NAME, NginxProxy.NAME, Gateway.NAME);
  private static final List<String> WITH_VERTX =
      List.of(Haproxy.NAME, NginxProxy.NAME, VertxProxy.NAME, Gateway.NAME);
  private static final List<String> EVERY_PROXY =
      List.of(Haproxy.NAME, NginxProxy.NAME, VertxProxy.NAME, SpringGateway.NAME, Gateway.NAME);
  private static final Wrk KEEP_ALIVE = Wrk.keepingAlive(CONNECTIONS);

  static final Workload HTTP =
      new Workload("http", "HTTP/1.1, 1 KiB", Protocol.HTTP, SMALL, KEEP_ALIVE, EVERY_PROXY);

  /** Each request's token is verified, and headers are changed on the way in and out. */
  static final Workload JWT =
      new Workload(
          "jwt",
          "a token and header filters",
          Protocol.HTTP,
          SMALL,
          Wrk.withTokens(CONNECTIONS, USERS),
          WITHOUT_NGINX);

  static final List<Workload> ALL =
      List.of(
          HTTP,
          new Workload(
              "post",
              "POST of 512 bytes",
              Protocol.HTTP,
              SMALL,
              Wrk.posting(CONNECTIONS, POSTED),
              C_PROXIES),
          new Workload("large", "HTTP/1.1, 256 KiB", Protocol.HTTP, LARGE, KEEP_ALIVE, WITH_VERTX),
          new Workload("tcp", "TCP relay", Protocol.TCP, SMALL, KEEP_ALIVE, WITHOUT_NGINX),
          new Workload(
              "connect",
              "a connection per request",
              Protocol.HTTP,
              SMALL,
              Wrk.reconnecting(CONNECTIONS),
              WITH_VERTX),
          new Workload("tls", "TLS and HTTP/1.1 in", Protocol.HTTPS, SMALL, KEEP_ALIVE, C_PROXIES),
          new Workload(
              "tls-h2", "TLS and HTTP/2 in", Protocol.HTTPS, SMALL, new H2load(8, 8), C_PROXIES),
          new Workload(
              "grpc",
              "unary gRPC",
              Protocol.GRPC,
              GrpcLoad.MESSAGE.length(),
              new GrpcLoad(new H2load(8, 8)),
              C_PROXIES),
          JWT);

  boolean isGrpc() {
    return protocol == Protocol.GRPC;
  }

  boolean checksTokens() {
    return equals(JWT);
  }

  boolean usesTls() {
    return protocol == Protocol.HTTPS;
  }

  /** Whether an operator would tune a proxy for the size of the bodies. */
  boolean hasLargeBodies() {
    return bodyBytes >= LARGE;
  }

  /** The URL to load, at an origin or at a proxy before them. */
  URI urlAt(String address) {
    return URI.create(scheme() + "://" + address + (isGrpc() ? Origins.GRPC_PATH : Origins.PATH));
  }

  String scheme() {
    return usesTls() ? "https" : "http";
  }
}
