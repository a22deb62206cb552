package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.load.H2load;
import io.evenkeel.benchmarks.load.LoadGenerator;
import io.evenkeel.benchmarks.load.Wrk;
import java.util.List;

/** One kind of traffic, and the names of the proxies that are compared on it. */
record Workload(
    String name, Protocol protocol, int bodyBytes, LoadGenerator load, List<String> proxies) {
  /** What the proxy understands of the traffic. */
  enum Protocol {
    HTTP,
    /** HTTP/1.1 or 2 over TLS from the client, and plain HTTP/1.1 to the origins. */
    HTTPS,
    TCP
  }

  private static final int SMALL = 1024;
  private static final int LARGE = 256 * 1024;
  private static final List<String> EVERY_PROXY =
      List.of(Haproxy.NAME, NginxProxy.NAME, Gateway.NAME);

  static final List<Workload> ALL =
      List.of(
          new Workload("http", Protocol.HTTP, SMALL, Wrk.keepingAlive(64), EVERY_PROXY),
          new Workload(
              "tcp",
              Protocol.TCP,
              SMALL,
              Wrk.keepingAlive(64),
              List.of(Haproxy.NAME, Gateway.NAME)),
          new Workload("tls", Protocol.HTTPS, SMALL, Wrk.keepingAlive(64), EVERY_PROXY),
          new Workload("tls-h2", Protocol.HTTPS, SMALL, new H2load(8, 8), EVERY_PROXY),
          new Workload("large", Protocol.HTTP, LARGE, Wrk.keepingAlive(64), EVERY_PROXY),
          new Workload("connect", Protocol.HTTP, SMALL, Wrk.reconnecting(64), EVERY_PROXY));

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
