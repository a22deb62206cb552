package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.testing.H2Wire;
import io.grpc.HandlerRegistry;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** grpc-java's server, which limits PINGs, and here resets too. */
class SharedGrpcConnectionTest extends SharedConnectionFixture {
  private final AtomicInteger cancelled = new AtomicInteger();

  private <Q, A> ServerCall.Listener<Q> hold(ServerCall<Q, A> call, Metadata headers) {
    released.thenRun(() -> call.close(Status.OK, new Metadata()));
    arrived.incrementAndGet();
    return new ServerCall.Listener<>() {
      @Override
      public void onCancel() {
        cancelled.incrementAndGet();
      }
    };
  }

  @BeforeEach
  void start() throws IOException {
    HandlerRegistry everyMethod =
        new HandlerRegistry() {
          @Override
          public ServerMethodDefinition<?, ?> lookupMethod(String name, String authority) {
            MethodDescriptor<?, ?> method =
                HealthGrpc.getWatchMethod().toBuilder().setFullMethodName(name).build();
            return ServerMethodDefinition.create(method, SharedGrpcConnectionTest.this::hold);
          }
        };
    Server server =
        NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", 0))
            .maxRstFramesPerWindow(200, 30)
            .fallbackHandlerRegistry(everyMethod)
            .build()
            .start();
    rig.own(() -> server.shutdownNow().awaitTermination());
    startProxy(server.getPort());
    startBystander();
  }

  @Test
  void everyCancellationArrivesAndHarmsNobody() {
    for (int round = 0; round < 5; round++) {
      cancelCalls(openCalls(90, "/test/Hold", false), 90);
    }

    eventually(() -> assertThat(cancelled).hasValue(450));
    expectBystanderUnharmed();
  }

  /** Each call is given up after a silence, which makes the proxy check the connection. */
  @Test
  void callsThatTimeOutInSilenceDoNotAddUpToTooManyPings() {
    H2Wire client = connect();
    for (int stream = 1; stream < 12; stream += 2) {
      client.request(
          stream, true, "POST /test/Hold", "content-type: application/grpc", "grpc-timeout: 300m");
      client.skipTo(H2Wire.HEADERS);
    }

    expectBystanderUnharmed();
  }
}
