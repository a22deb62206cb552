package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.load.LoadGenerator;
import io.evenkeel.benchmarks.load.Wrk;
import java.util.List;

/** One kind of traffic, and the names of the proxies that are compared on it. */
record Workload(
    String name, Protocol protocol, int bodyBytes, LoadGenerator load, List<String> proxies) {
  /** What the proxy understands of the traffic. */
  enum Protocol {
    HTTP,
    TCP
  }

  static final List<Workload> ALL =
      List.of(
          new Workload(
              "http",
              Protocol.HTTP,
              1024,
              new Wrk(64),
              List.of(Haproxy.NAME, NginxProxy.NAME, Gateway.NAME)),
          new Workload(
              "tcp", Protocol.TCP, 1024, new Wrk(64), List.of(Haproxy.NAME, Gateway.NAME)));
}
