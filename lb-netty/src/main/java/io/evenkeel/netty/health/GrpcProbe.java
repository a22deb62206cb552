package io.evenkeel.netty.health;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.health.HealthChecker;
import io.evenkeel.core.health.Probe;
import io.evenkeel.core.health.ProbeResult;
import io.evenkeel.core.internal.Checks;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.internal.dial.SocketDialer;
import io.evenkeel.netty.internal.message.Grpc;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.EventLoopGroup;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.ByteArrayOutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * Passes an upstream whose {@code grpc.health.v1.Health/Check} says SERVING.
 *
 * <pre>{@code
 * HealthChecker probe = GrpcProbe.builder().dialer(dialer).service("shop.Orders").build(group);
 * }</pre>
 *
 * <p>Immutable, and usable from any thread.
 */
public final class GrpcProbe implements HealthChecker {
  private static final int LARGEST_RESPONSE = 4096;

  private final ProbeConnections connections;
  private final byte[] message;

  private GrpcProbe(Builder builder, EventLoopGroup group) {
    connections = new ProbeConnections(requireNonNull(group), builder.dialer, builder.port);
    message = GrpcHealthMessages.request(builder.service);
  }

  /** Starts from the default settings. */
  public static Builder builder() {
    return new Builder();
  }

  @Override
  public CompletionStage<ProbeResult> check(Probe probe) {
    HttpRequest head =
        new DefaultHttpRequest(
            HttpVersion.HTTP_1_1, HttpMethod.POST, "/grpc.health.v1.Health/Check");
    head.headers()
        .set(HttpHeaderNames.CONTENT_TYPE, Grpc.CONTENT_TYPE)
        .set(HttpHeaderNames.TE, HttpHeaderValues.TRAILERS)
        .set(HttpHeaderNames.TRANSFER_ENCODING, HttpHeaderValues.CHUNKED);
    return connections.run(
        probe, (connection, result) -> new GrpcProbeCall(result).send(connection, head, message));
  }

  private static final class GrpcProbeCall extends ProbeCall {
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();

    GrpcProbeCall(CompletableFuture<ProbeResult> result) {
      super(result);
    }

    @Override
    public void onHead(HttpResponse head, boolean hasBody) {
      if (head.status().code() != 200) {
        fail("status " + head.status().code());
      } else if (!hasBody) {
        judge(head.headers());
      }
    }

    @Override
    void read(HttpContent content) {
      if (body.size() + content.content().readableBytes() > LARGEST_RESPONSE) {
        fail("the response is too long for a health check");
        return;
      }
      body.writeBytes(ByteBufUtil.getBytes(content.content()));
      if (content instanceof LastHttpContent last) {
        judge(last.trailingHeaders());
      }
    }

    private void judge(HttpHeaders trailers) {
      String code = trailers.get(Grpc.STATUS, "missing");
      long status = GrpcHealthMessages.status(body.toByteArray());
      if (!code.equals("0")) {
        fail("grpc-status " + code);
      } else if (status == GrpcHealthMessages.SERVING) {
        pass();
      } else {
        fail(status == GrpcHealthMessages.MALFORMED ? "the response is malformed" : "not serving");
      }
    }
  }

  /** Collects the settings. Not thread-safe. */
  public static final class Builder {
    private Dialer dialer = Dialer.builder().http2(true).build();
    private int port = ProbeConnections.SAME_PORT;
    private String service = "";

    private Builder() {}

    /** How to connect; it must speak HTTP/2. Default: HTTP/2 without TLS. */
    public Builder dialer(Dialer dialer) {
      if (!((SocketDialer) dialer).speaksHttp2()) {
        throw new IllegalArgumentException("a gRPC probe needs the protocol h2");
      }
      this.dialer = dialer;
      return this;
    }

    /** The port to probe. Default: the upstream's own. */
    public Builder port(int port) {
      this.port = Checks.between("port", 1, 65535, port);
      return this;
    }

    /** The service to ask about. Default: empty, which means the whole server. */
    public Builder service(String service) {
      this.service = requireNonNull(service);
      return this;
    }

    /** A probe that connects on the group's loops. It never shuts the group down. */
    public GrpcProbe build(EventLoopGroup group) {
      return new GrpcProbe(this, group);
    }
  }
}
