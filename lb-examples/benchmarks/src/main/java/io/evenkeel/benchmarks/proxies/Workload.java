package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.load.H2load;
import io.evenkeel.benchmarks.load.LoadGenerator;
import io.evenkeel.benchmarks.load.Wrk;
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
    TCP
  }

  static final int CONNECTIONS = 64;

  private static final int SMALL = 1024;
  private static final int LARGE = 256 * 1024;
  private static final List<String> TCP_PROXIES = List.of(Haproxy.NAME, Gateway.NAME);
  private static final List<String> TLS_PROXIES =
      List.of(Haproxy.NAME, NginxProxy.NAME, Gateway.NAME);
  private static final List<String> EVERY_PROXY =
      List.of(Haproxy.NAME, NginxProxy.NAME, VertxProxy.NAME, Gateway.NAME);
  private static final Wrk KEEP_ALIVE = Wrk.keepingAlive(CONNECTIONS);

  static final Workload HTTP =
      new Workload("http", "HTTP/1.1, 1 KiB", Protocol.HTTP, SMALL, KEEP_ALIVE, EVERY_PROXY);

  static final List<Workload> ALL =
      List.of(
          HTTP,
          new Workload("large", "HTTP/1.1, 256 KiB", Protocol.HTTP, LARGE, KEEP_ALIVE, EVERY_PROXY),
          new Workload("tcp", "TCP relay", Protocol.TCP, SMALL, KEEP_ALIVE, TCP_PROXIES),
          new Workload(
              "connect",
              "a connection per request",
              Protocol.HTTP,
              SMALL,
              Wrk.reconnecting(CONNECTIONS),
              EVERY_PROXY),
          new Workload(
              "tls-h2", "TLS and HTTP/2 in", Protocol.HTTPS, SMALL, new H2load(8, 8), TLS_PROXIES),
          new Workload(
              "tls", "TLS and HTTP/1.1 in", Protocol.HTTPS, SMALL, KEEP_ALIVE, TLS_PROXIES));

  boolean usesTls() {
    return protocol == Protocol.HTTPS;
  }

  /** Whether an operator would tune a proxy for the size of the bodies. */
  boolean hasLargeBodies() {
    return bodyBytes >= LARGE;
  }

  String scheme() {
    return usesTls() ? "https" : "http";
  }
}
