package io.evenkeel.integrations;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.contract.Behaviour;
import io.evenkeel.contract.TestServer;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerInterceptors;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.services.CallMetricRecorder;
import io.grpc.xds.orca.OrcaMetricReportingServerInterceptor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.List;

/**
 * A gRPC member with a method of each kind, which reports a utilization of 0.25 by grpc-java's own
 * ORCA.
 */
final class GrpcTestServer extends TestServer {
  static final List<MethodType> KINDS =
      List.of(
          MethodType.UNARY,
          MethodType.SERVER_STREAMING,
          MethodType.CLIENT_STREAMING,
          MethodType.BIDI_STREAMING);

  private static final MethodDescriptor.Marshaller<String> TEXT =
      new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(String text) {
          return new ByteArrayInputStream(text.getBytes(UTF_8));
        }

        @Override
        public String parse(InputStream bytes) {
          try {
            return new String(bytes.readAllBytes(), UTF_8);
          } catch (IOException failure) {
            throw new UncheckedIOException(failure);
          }
        }
      };

  private Server server;

  static MethodDescriptor<String, String> method(MethodType kind) {
    return MethodDescriptor.newBuilder(TEXT, TEXT)
        .setType(kind)
        .setFullMethodName("shop.Orders/" + kind)
        .build();
  }

  @Override
  public void start() throws IOException {
    ServerServiceDefinition.Builder service = ServerServiceDefinition.builder("shop.Orders");
    KINDS.forEach(kind -> service.addMethod(method(kind), this::serve));
    server =
        NettyServerBuilder.forAddress(new InetSocketAddress(HOST, port))
            .addService(
                ServerInterceptors.intercept(
                    service.build(), OrcaMetricReportingServerInterceptor.getInstance()))
            .build()
            .start();
    port = server.getPort();
  }

  private ServerCall.Listener<String> serve(ServerCall<String, String> call, Metadata headers) {
    Behaviour now = behaviour;
    calls.incrementAndGet();
    CallMetricRecorder.getCurrent().recordApplicationUtilizationMetric(0.25);
    call.request(1);
    switch (now) {
      case ANSWER -> answer(call);
      case SLOW -> slowly(() -> answer(call));
      case FREEZE -> {}
      case REFUSE -> call.close(Status.UNAVAILABLE, new Metadata());
      case BREAK -> throw new IllegalStateException("the test breaks this call");
      case STALL -> {
        call.sendHeaders(new Metadata());
        call.sendMessage("the start");
      }
    }
    return new ServerCall.Listener<>() {};
  }

  private void answer(ServerCall<String, String> call) {
    call.sendHeaders(new Metadata());
    call.sendMessage(name());
    call.close(Status.OK, new Metadata());
  }

  @Override
  public void stop() throws InterruptedException {
    server.shutdownNow().awaitTermination();
  }
}
