package io.evenkeel.netty.metrics;

import io.evenkeel.netty.access.Access;
import java.util.List;

/** Statuses as tags. An upstream may send any number, so only its class is one. */
final class StatusClass {
  static final List<String> NAMES = List.of("none", "1xx", "2xx", "3xx", "4xx", "5xx");

  private StatusClass() {}

  /** The index of its name. Clients treat a status above 599 as a server's error. */
  static int of(Access access) {
    return Math.min(access.status().orElse(0) / 100, 5);
  }
}
