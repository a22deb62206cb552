package io.evenkeel.gateway.log;

import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.access.Access;
import io.netty.util.NetUtil;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;
import tools.jackson.core.JsonGenerator;

/** A line of the access log. What does not apply is left out. */
final class AccessLine {
  private AccessLine() {}

  static byte[] of(long epochMillis, String listener, Access access) {
    return JsonLine.of(
        epochMillis,
        json -> {
          json.writeStringProperty("listener", listener)
              .writeStringProperty("protocol", access.protocol());
          text(json, "client", access.clientAddress().map(NetUtil::toAddressString));
          text(json, "method", access.method());
          text(json, "host", access.host());
          text(json, "target", access.target());
          json.writeStringProperty("route", access.route());
          text(json, "pool", access.pool());
          text(json, "upstream", access.upstream().map(Upstream::authority));
          json.writeNumberProperty("attempts", access.attempts());
          if (access.hedges() > 0) {
            json.writeNumberProperty("hedges", access.hedges())
                .writeBooleanProperty("hedgeWon", access.hedgeWon());
          }
          access.status().ifPresent(status -> json.writeNumberProperty("status", status));
          json.writeNumberProperty("bytesReceived", access.bytesReceived())
              .writeNumberProperty("bytesSent", access.bytesSent());
          access.timeToConnect().ifPresent(time -> millis(json, "connectMs", time));
          access.timeToHead().ifPresent(time -> millis(json, "headMs", time));
          millis(json, "durationMs", access.duration());
          text(json, "failure", access.failure());
        });
  }

  private static void text(JsonGenerator json, String name, Optional<String> value) {
    value.ifPresent(text -> json.writeStringProperty(name, text));
  }

  private static void millis(JsonGenerator json, String name, Duration time) {
    json.writeNumberProperty(name, BigDecimal.valueOf(time.toNanos() / 1000, 3));
  }
}
