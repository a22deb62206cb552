package io.evenkeel.embedding.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.core.upstream.Upstream;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCalls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** A gRPC server on loopback with one method, whose messages are plain text. */
public final class GrpcStandIn implements AutoCloseable {
  public static final MethodDescriptor<String, String> ASK =
      MethodDescriptor.newBuilder(new Text(), new Text())
          .setType(MethodDescriptor.MethodType.UNARY)
          .setFullMethodName("StandIn/Ask")
          .build();

  public final Upstream upstream;
  private final Server server;

  public GrpcStandIn(ServerCalls.UnaryMethod<String, String> method) throws IOException {
    var service =
        ServerServiceDefinition.builder("StandIn")
            .addMethod(ASK, ServerCalls.asyncUnaryCall(method));
    server =
        NettyServerBuilder.forAddress(WebStandIn.ANY_PORT)
            .addService(service.build())
            .build()
            .start();
    upstream = Upstream.of("127.0.0.1", server.getPort());
  }

  /** One that answers every call with its name. */
  public static GrpcStandIn named(String name) throws IOException {
    return new GrpcStandIn(
        (question, answer) -> {
          answer.onNext(name);
          answer.onCompleted();
        });
  }

  @Override
  public void close() throws InterruptedException {
    server.shutdownNow().awaitTermination();
  }

  private static final class Text implements MethodDescriptor.Marshaller<String> {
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
  }
}
