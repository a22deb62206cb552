package io.evenkeel.gateway.config;

import io.evenkeel.core.health.HealthCheck;
import io.evenkeel.core.health.HealthChecker;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.health.GrpcProbe;
import io.evenkeel.netty.health.HttpProbe;
import io.evenkeel.netty.health.TcpProbe;
import io.netty.channel.EventLoopGroup;
import java.util.List;
import java.util.function.Function;

/**
 * A pool's {@code health-check}: a gRPC call, an HTTP request if it has a path, or else a TCP
 * connect.
 */
final class HealthCheckPlan {
  private final HealthCheck.Builder check = HealthCheck.builder();
  private final Function<EventLoopGroup, HealthChecker> checker;

  HealthCheckPlan(Value value, DialerPlan pool) {
    Section section =
        value
            .section(
                "path",
                "grpc",
                "port",
                "method",
                "host",
                "statuses",
                "body-contains",
                "headers",
                "send",
                "expect",
                "tls",
                "interval",
                "timeout",
                "jitter",
                "rise",
                "fall",
                "fail-open")
            .set("interval", Value::duration, check::interval)
            .set("timeout", Value::duration, check::timeout)
            .set("jitter", Value::number, check::jitter)
            .set("rise", Value::integer, check::rise)
            .set("fall", Value::integer, check::fall)
            .set("fail-open", Value::flag, check::failOpen);
    Dialer dialer = section.read("tls", pool::with).orElse(pool.dialer);
    if (section.has("grpc") || section.has("path")) {
      section.forbid(
          "applies only to a TCP probe, which has no 'path' or 'grpc'", "send", "expect");
    }
    if (section.has("grpc")) {
      GrpcProbe.Builder probe =
          section.required("grpc").blame(() -> GrpcProbe.builder().dialer(dialer));
      section.section("grpc", "service").set("service", Value::rawText, probe::service);
      section
          .set("port", Value::integer, probe::port)
          .forbid(
              "does not apply to a gRPC probe",
              "path",
              "method",
              "host",
              "headers",
              "statuses",
              "body-contains");
      checker = probe::build;
    } else if (section.has("path")) {
      HttpProbe.Builder probe = HttpProbe.builder().dialer(dialer);
      section
          .set("path", Value::text, probe::path)
          .set("port", Value::integer, probe::port)
          .set("method", Value::method, probe::method)
          .set("host", Value::text, probe::host)
          .set("statuses", Statuses::of, probe::statuses)
          .set("body-contains", Value::rawText, probe::bodyContains);
      for (Value.Field header : section.optional("headers").map(Value::entries).orElse(List.of())) {
        header.value().blame(() -> probe.header(header.key(), header.value().rawText()));
      }
      checker = probe::build;
    } else {
      TcpProbe.Builder probe = TcpProbe.builder().dialer(dialer);
      section
          .set("port", Value::integer, probe::port)
          .set("send", Value::rawText, probe::send)
          .set("expect", Value::rawText, probe::expect)
          .forbid(
              "needs a 'path'; without one a probe does not speak HTTP",
              "method",
              "headers",
              "host",
              "statuses",
              "body-contains");
      checker = probe::build;
    }
  }

  HealthCheck build(EventLoopGroup group) {
    return check.build(checker.apply(group));
  }
}
