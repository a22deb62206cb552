package io.evenkeel.embedding.grpc;

import static io.evenkeel.netty.testing.Waits.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.embedding.demo.GrpcStandIn;
import io.grpc.CallOptions;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PoolPolicyTest {
  @AutoClose private final GrpcStandIn a = GrpcStandIn.named("a");
  @AutoClose private final GrpcStandIn b = GrpcStandIn.named("b");
  private final UpstreamPool pool =
      UpstreamPool.builder("orders").upstreams(List.of(a.upstream)).build();
  @AutoClose private final PoolPolicy policy = new PoolPolicy(pool);
  private final ManagedChannel channel =
      policy.newChannel("orders.test", InsecureChannelCredentials.create()).build();

  PoolPolicyTest() throws IOException {}

  @AfterEach
  void noLeaseIsOpen() {
    try {
      eventually(() -> assertThat(pool.members()).allMatch(member -> member.inFlight() == 0));
    } finally {
      channel.shutdownNow();
    }
  }

  @Test
  void followsThePoolsMembersAndWeights() {
    assertThat(ask()).isEqualTo("a");
    pool.update(List.of(a.upstream.withWeight(3), b.upstream));
    eventually(() -> assertThat(ask()).isEqualTo("b"));
    assertThat(answers(40)).filteredOn("b"::equals).hasSizeBetween(9, 11);
    pool.update(List.of(b.upstream));
    assertThat(answers(4)).containsOnly("b");
  }

  @Test
  void anOpenCallIsLoadUntilItIsCancelled() throws Exception {
    CompletableFuture<String> arrived = new CompletableFuture<>();
    try (var silent = new GrpcStandIn((question, answer) -> arrived.complete(question))) {
      pool.update(List.of(silent.upstream));
      Future<String> open = begin(CallOptions.DEFAULT);
      arrived.get();
      pool.update(List.of(silent.upstream, a.upstream));
      Member loaded = pool.members().get(0);
      assertThat(loaded.inFlight()).isEqualTo(1);
      pool.drain(silent.upstream);
      assertThat(ask()).isEqualTo("a");
      pool.restore(silent.upstream);
      assertThat(answers(6)).containsOnly("a");
      open.cancel(true);
      eventually(() -> assertThat(loaded.inFlight()).isZero());
    }
  }

  @Test
  void ejectsAServerThatKeepsAnsweringUnavailable() throws Exception {
    try (var sick =
        new GrpcStandIn((question, answer) -> answer.onError(Status.UNAVAILABLE.asException()))) {
      pool.update(List.of(sick.upstream, a.upstream));
      eventually(
          () -> {
            answers(4);
            assertThat(pool.members().get(0).state()).isEqualTo(MemberState.EJECTED);
          });
      eventually(() -> assertThat(ask()).isEqualTo("a"));
      assertThat(answers(6)).containsOnly("a");
    }
  }

  @Test
  void sendsNothingToAServerThatIsDown() throws Exception {
    b.close();
    pool.update(List.of(b.upstream, a.upstream));
    assertThat(answers(6)).containsOnly("a");
  }

  @Test
  void withNoServerACallFailsUnlessItWaitsForOne() throws Exception {
    a.close();
    Future<String> patient = begin(CallOptions.DEFAULT.withWaitForReady());
    assertThatThrownBy(() -> ClientCalls.blockingUnaryCall(channel, GrpcStandIn.ASK, soon(), ""))
        .hasMessage("UNAVAILABLE: no upstream is available in orders");
    pool.update(List.of(a.upstream, b.upstream));
    assertThat(patient.get()).isEqualTo("b");
  }

  private Future<String> begin(CallOptions options) {
    return ClientCalls.futureUnaryCall(channel.newCall(GrpcStandIn.ASK, options), "");
  }

  private List<String> answers(int count) {
    return Stream.generate(this::ask).limit(count).toList();
  }

  /** The server's name, or the status of a failure. */
  private String ask() {
    try {
      return ClientCalls.blockingUnaryCall(channel, GrpcStandIn.ASK, soon(), "");
    } catch (StatusRuntimeException failure) {
      return failure.getMessage();
    }
  }

  private static CallOptions soon() {
    return CallOptions.DEFAULT.withDeadlineAfter(20, SECONDS);
  }
}
