package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.load.H2load;
import io.evenkeel.benchmarks.load.LoadGenerator;
import io.evenkeel.benchmarks.load.Wrk;
import java.util.List;
import java.util.OptionalDouble;

/** One kind of traffic, and the names of the proxies that are compared on it. */
record Workload(
    String name,
    String title,
    Protocol protocol,
    int bodyBytes,
    LoadGenerator load,
    List<String> proxies,
    Targets targets) {
  /** What the proxy understands of the traffic. */
  enum Protocol {
    HTTP,
    /** HTTP/1.1 or 2 over TLS from the client, and plain HTTP/1.1 to the origins. */
    HTTPS,
    TCP
  }

  /** The most that the gateway must, and should, cost beside the better of HAProxy and nginx. */
  record Targets(OptionalDouble must, OptionalDouble aim) {
    static final Targets NONE = new Targets(OptionalDouble.empty(), OptionalDouble.empty());

    static Targets of(double must, double aim) {
      return new Targets(OptionalDouble.of(must), OptionalDouble.of(aim));
    }

    static Targets aimOnly(double aim) {
      return new Targets(OptionalDouble.empty(), OptionalDouble.of(aim));
    }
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
      new Workload(
          "http",
          "HTTP/1.1, 1 KiB",
          Protocol.HTTP,
          SMALL,
          KEEP_ALIVE,
          EVERY_PROXY,
          Targets.of(0.95, 0.85));

  static final List<Workload> ALL =
      List.of(
          HTTP,
          new Workload(
              "large",
              "HTTP/1.1, 256 KiB",
              Protocol.HTTP,
              LARGE,
              KEEP_ALIVE,
              EVERY_PROXY,
              Targets.of(1.1, 0.95)),
          new Workload(
              "tcp",
              "TCP relay",
              Protocol.TCP,
              SMALL,
              KEEP_ALIVE,
              TCP_PROXIES,
              Targets.of(1.05, 0.95)),
          new Workload(
              "connect",
              "a connection per request",
              Protocol.HTTP,
              SMALL,
              Wrk.reconnecting(CONNECTIONS),
              EVERY_PROXY,
              Targets.aimOnly(1)),
          new Workload(
              "tls-h2",
              "TLS and HTTP/2 in",
              Protocol.HTTPS,
              SMALL,
              new H2load(8, 8),
              TLS_PROXIES,
              Targets.aimOnly(1)),
          new Workload(
              "tls",
              "TLS and HTTP/1.1 in",
              Protocol.HTTPS,
              SMALL,
              KEEP_ALIVE,
              TLS_PROXIES,
              Targets.NONE));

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
