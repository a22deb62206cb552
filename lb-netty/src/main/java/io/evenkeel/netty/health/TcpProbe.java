package io.evenkeel.netty.health;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.health.HealthChecker;
import io.evenkeel.core.health.Probe;
import io.evenkeel.core.health.ProbeResult;
import io.evenkeel.core.internal.Checks;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.netty.channel.EventLoopGroup;
import java.util.concurrent.CompletionStage;

/**
 * Passes an upstream that accepts a connection and, if it is asked to, answers with a text.
 *
 * <pre>{@code
 * HealthCheck check = HealthCheck.of(TcpProbe.builder().build(group));
 * }</pre>
 *
 * <p>Immutable, and usable from any thread.
 */
public final class TcpProbe implements HealthChecker {
  private final ProbeConnections connections;
  private final String sent;
  private final String expected;

  private TcpProbe(Builder builder, EventLoopGroup group) {
    connections = new ProbeConnections(requireNonNull(group), builder.dialer, builder.port);
    sent = builder.sent;
    expected = builder.expected;
  }

  /** Starts from the default settings. */
  public static Builder builder() {
    return new Builder();
  }

  @Override
  public CompletionStage<ProbeResult> check(Probe probe) {
    return connections.run(
        probe,
        (connection, result) -> {
          if (sent.isEmpty() && expected.isEmpty()) {
            result.complete(ProbeResult.healthy());
          } else {
            TcpProbeCall.run(connection.channel(), sent, expected, result);
          }
        });
  }

  /** Collects the settings. Not thread-safe. */
  public static final class Builder {

    private Dialer dialer = Dialer.builder().build();
    private int port = ProbeConnections.SAME_PORT;

    private String sent = "";
    private String expected = "";

    private Builder() {}

    /** Text to send as soon as it has connected, in UTF-8. Default: none. */
    public Builder send(String text) {
      sent = HttpSyntax.utf8Octets(text);
      return this;
    }

    /**
     * Text that the first 4 KiB from the upstream must hold, in UTF-8. Default: nothing is read.
     */
    public Builder expect(String text) {
      String octets = HttpSyntax.utf8Octets(Checks.notBlank("the expected text", text));
      Checks.between("the expected text's length", 1, TcpProbeCall.READ_LIMIT, octets.length());
      expected = octets;
      return this;
    }

    /** How to connect. Default: a dialer with its default settings. */
    public Builder dialer(Dialer dialer) {
      this.dialer = requireNonNull(dialer);
      return this;
    }

    /** The port to probe. Default: the upstream's own. */
    public Builder port(int port) {
      this.port = Checks.between("port", 1, 65535, port);
      return this;
    }

    /** A probe that connects on the group's loops. It never shuts the group down. */
    public TcpProbe build(EventLoopGroup group) {
      return new TcpProbe(this, group);
    }
  }
}
