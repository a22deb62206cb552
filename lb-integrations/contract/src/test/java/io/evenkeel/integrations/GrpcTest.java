package io.evenkeel.integrations;

import static io.evenkeel.contract.Waits.PATIENCE;
import static io.evenkeel.contract.Waits.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.contract.Behaviour;
import io.evenkeel.contract.Client;
import io.evenkeel.contract.ClientContract;
import io.evenkeel.contract.TestServer;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.grpc.EvenkeelPolicy;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.LoadBalancerProvider;
import io.grpc.LoadBalancerRegistry;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class GrpcTest {
  abstract static class Contract extends ClientContract {
    final String policy = "evenkeel-" + UUID.randomUUID();
    ListResolver resolver;
    ManagedChannel channel;

    private final MethodType kind;

    Contract(MethodType kind) {
      this.kind = kind;
    }

    @Override
    protected TestServer newServer() {
      return new GrpcTestServer();
    }

    ManagedChannelBuilder<?> customize(ManagedChannelBuilder<?> builder) {
      return builder;
    }

    @Override
    protected Client connect(Consumer<UpstreamPool.Builder> settings) {
      UpstreamPool pool = newPool(settings.andThen(it -> it.upstreams(List.of())));
      LoadBalancerProvider provider = EvenkeelPolicy.named(policy, authority -> pool);
      LoadBalancerRegistry.getDefaultRegistry().register(provider);
      resolver = new ListResolver(servers);
      channel = customize(resolver.newChannel().defaultLoadBalancingPolicy(policy)).build();
      return new Client() {
        @Override
        public UpstreamPool pool() {
          return pool;
        }

        @Override
        public Future<String> call(Duration timeout) {
          return send(channel, kind, timeout, new CompletableFuture<>());
        }

        @Override
        public void abandonBody() throws Exception {
          CompletableFuture<Metadata> head = new CompletableFuture<>();
          Future<String> call = send(channel, kind, PATIENCE, head);
          if (kind.serverSendsOneMessage()) {
            // The server holds such a call's headers back until it ends.
            eventually(() -> assertThat(callsReceived()).isOne());
          } else {
            head.get();
          }
          call.cancel(true);
        }

        @Override
        public void close() throws InterruptedException {
          assertThat(channel.shutdownNow().awaitTermination(PATIENCE.toSeconds(), SECONDS))
              .isTrue();
          LoadBalancerRegistry.getDefaultRegistry().deregister(provider);
        }
      };
    }
  }

  private static Future<String> send(
      ManagedChannel channel, MethodType kind, Duration timeout, CompletableFuture<Metadata> head) {
    ClientCall<String, String> call =
        channel.newCall(
            GrpcTestServer.method(kind), CallOptions.DEFAULT.withDeadlineAfter(timeout));
    CompletableFuture<String> result = new CompletableFuture<>();
    call.start(
        new ClientCall.Listener<>() {
          private String text;

          @Override
          public void onHeaders(Metadata headers) {
            head.complete(headers);
          }

          @Override
          public void onMessage(String message) {
            text = message;
          }

          @Override
          public void onClose(Status status, Metadata trailers) {
            if (status.isOk()) {
              result.complete(text);
            } else {
              result.completeExceptionally(status.asException());
            }
          }
        },
        new Metadata());
    call.request(2);
    call.sendMessage("a question");
    if (kind != MethodType.BIDI_STREAMING) {
      call.halfClose();
    }
    result.whenComplete((text, failure) -> call.cancel("the caller has left", null));
    return result;
  }

  private static Map<String, ?> choosing(String policy, Map<String, ?> settings) {
    return Map.of("loadBalancingConfig", List.of(Map.of(policy, settings)));
  }

  @Nested
  class Unary extends Contract {
    Unary() {
      super(MethodType.UNARY);
    }

    @Test
    void theMembersFollowTheResolver() throws Exception {
      resolver.list(servers.subList(0, 1));
      eventually(() -> assertThat(client.pool().members()).hasSize(1));
      assertThat(List.of(answer(PATIENCE), answer(PATIENCE))).containsOnly(servers.get(0).name());

      resolver.list(List.of());
      assertThat(answer(PATIENCE))
          .as("an empty answer empties no pool")
          .isEqualTo(servers.get(0).name());
    }

    @Test
    void aCallFailsWithTheCauseWhenNoServerCanBeReached() throws Exception {
      for (TestServer server : servers) {
        server.stop();
      }
      eventually(
          () ->
              assertThat(answer(PATIENCE))
                  .contains("UNAVAILABLE", "no server of orders can be reached"));
    }

    @Test
    void aServiceConfigsSettingHoldsUntilItIsLeftOut() throws Exception {
      resolver.configure(choosing(policy, Map.of("maxInFlight", 1.0, "balancer", "round-robin")));
      all(Behaviour.FREEZE);
      List<Future<String>> held =
          new ArrayList<>(Stream.generate(() -> client.call(PATIENCE)).limit(3).toList());
      awaitInFlight(3);
      assertThat(answer(PATIENCE)).contains("UNAVAILABLE", "busy");

      resolver.configure(choosing(policy, Map.of()));
      held.add(client.call(PATIENCE));
      awaitInFlight(4);
      held.forEach(call -> call.cancel(true));
    }

    @Test
    void grpcsOwnHedgingReachesAnotherMember() throws Exception {
      Map<String, ?> hedging = Map.of("maxAttempts", 2.0, "hedgingDelay", "0.05s");
      resolver.configure(
          Map.of(
              "methodConfig",
              List.of(Map.of("name", List.of(Map.of()), "hedgingPolicy", hedging))));
      servers.get(0).behaviour = Behaviour.FREEZE;
      while (servers.get(0).calls.get() == 0) {
        assertThat(answer(PATIENCE)).startsWith("server-");
      }
    }

    @Test
    void thePolicyIsFoundByItsName() throws Exception {
      ManagedChannel plain =
          resolver
              .newChannel()
              .disableServiceConfigLookUp()
              .defaultServiceConfig(choosing("evenkeel", Map.of("balancer", "adaptive")))
              .build();
      try {
        for (TestServer server : servers) {
          eventually(
              () ->
                  assertThat(
                          send(plain, MethodType.UNARY, PATIENCE, new CompletableFuture<>()).get())
                      .isEqualTo(server.name()));
        }
      } finally {
        plain.shutdownNow();
      }
    }
  }

  @Nested
  class ServerStreaming extends Contract {
    ServerStreaming() {
      super(MethodType.SERVER_STREAMING);
    }
  }

  @Nested
  class ClientStreaming extends Contract {
    ClientStreaming() {
      super(MethodType.CLIENT_STREAMING);
    }

    /** A passed deadline is then reported as one, and not as a cancellation. */
    @Override
    ManagedChannelBuilder<?> customize(ManagedChannelBuilder<?> builder) {
      return builder.disableRetry();
    }
  }

  @Nested
  class Bidirectional extends Contract {
    Bidirectional() {
      super(MethodType.BIDI_STREAMING);
    }
  }

  @Test
  void aWrongSettingIsRefusedByName() {
    assertThat(
            new EvenkeelPolicy()
                .parseLoadBalancingPolicyConfig(Map.of("balancer", "fastest"))
                .getError()
                .getDescription())
        .contains("fastest", "least-connections");
    assertThat(
            new EvenkeelPolicy()
                .parseLoadBalancingPolicyConfig(Map.of("maxInFlight", "many"))
                .getError()
                .getDescription())
        .contains("maxInFlight");
  }

  @Test
  void aPickThatIsNeverUsedDoesNotCountForLong() throws Exception {
    GrpcTestServer server = new GrpcTestServer();
    server.start();
    UpstreamPool pool = UpstreamPool.builder("orders").build();
    LoadBalancerProvider wasteful =
        new PicksTwice(EvenkeelPolicy.named("inner", authority -> pool));
    LoadBalancerRegistry.getDefaultRegistry().register(wasteful);
    ManagedChannel channel =
        new ListResolver(List.of(server))
            .newChannel()
            .defaultLoadBalancingPolicy(wasteful.getPolicyName())
            .build();
    try {
      assertThat(send(channel, MethodType.UNARY, PATIENCE, new CompletableFuture<>()).get())
          .isEqualTo(server.name());
      eventually(() -> assertThat(pool.members().get(0).inFlight()).isZero());
    } finally {
      channel.shutdownNow();
      server.stop();
      LoadBalancerRegistry.getDefaultRegistry().deregister(wasteful);
    }
  }
}
