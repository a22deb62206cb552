package io.evenkeel.gateway.config;

import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.ingress.Ingress;
import io.netty.channel.ChannelHandler;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** One address of an entry of {@code listeners}. */
public sealed interface ListenerPlan permits HttpListenerPlan, TcpListenerPlan {
  /** A proxy of either kind, with its graceful shutdown, which takes the delay and the grace. */
  record Running(
      AutoCloseable proxy,
      ChannelHandler initializer,
      BiFunction<Duration, Duration, CompletionStage<Void>> shutdown) {}

  Bind bind();

  /** Its protocol and pools, on one line. */
  String summary();

  /** Its other settings, a line each. */
  List<String> details();

  /**
   * Reconfigures and returns the proxy that runs on this address if it is of this kind; else a new
   * one.
   */
  Running start(Parts parts, List<AccessListener> listeners, @Nullable Running before);

  static List<ListenerPlan> of(Value value, Map<String, PoolPlan> pools) {
    Section listener =
        value.section(
            "bind",
            "protocol",
            "pool",
            "timeouts",
            "routes",
            "trusted-proxies",
            "answer-half-closed",
            "streams-per-connection",
            "filters",
            "errors",
            "tls",
            "proxy-protocol-from",
            "allow",
            "deny",
            "max-connections");
    String protocol =
        listener
            .optional("protocol")
            .map(word -> word.oneOf("protocol", List.of("http", "tcp")))
            .orElse("http");
    List<Bind> binds = Bind.allOf(listener.required("bind"));
    if (protocol.equals("http")) {
      IngressPlan.tlsOf(listener)
          .forbid("applies only to a tcp listener; an http one offers h2 and http/1.1", "alpn");
    }
    HttpRules rules = protocol.equals("tcp") ? null : new HttpRules(listener, binds.get(0), pools);
    // The addresses share the ingress, and so its limit on connections.
    Ingress ingress = IngressPlan.read(listener);
    return binds.stream()
        .<ListenerPlan>map(
            bind ->
                rules == null
                    ? new TcpListenerPlan(listener, bind, ingress, pools)
                    : new HttpListenerPlan(listener, bind, ingress, rules, pools))
        .toList();
  }
}
