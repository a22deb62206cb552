package io.evenkeel.contract;

import static io.evenkeel.contract.Waits.PATIENCE;
import static io.evenkeel.contract.Waits.eventually;
import static io.evenkeel.contract.Waits.inBackground;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.LoadReport;
import io.evenkeel.core.upstream.Member;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every integration does, with three members and the default settings. */
public abstract class ClientContract {
  protected static final Duration IMPATIENT = Duration.ofMillis(200);

  protected final List<TestServer> servers = new ArrayList<>();
  protected Client client;

  /** Moves the pool's clock on, so that no test waits for an ejection to end. */
  private final AtomicLong skipped = new AtomicLong();

  protected TestServer newServer() {
    return new HttpTestServer();
  }

  /** The settings must be applied to the client's pool. */
  protected abstract Client connect(Consumer<UpstreamPool.Builder> settings) throws Exception;

  /** A call that blocks in a socket's read cannot be cancelled. */
  protected boolean canCancel() {
    return true;
  }

  protected final UpstreamPool newPool(Consumer<UpstreamPool.Builder> settings) {
    UpstreamPool.Builder pool =
        UpstreamPool.builder("orders")
            .upstreams(servers.stream().map(TestServer::upstream).toList());
    settings.accept(pool);
    return pool.build();
  }

  @BeforeEach
  final void start() throws Exception {
    for (int i = 0; i < 3; i++) {
      servers.add(newServer());
      servers.get(i).start();
    }
    client = connect(pool -> pool.clock(() -> System.nanoTime() + skipped.get()));
    for (TestServer server : servers) {
      eventually(() -> assertThat(answer(PATIENCE)).isEqualTo(server.name()));
    }
    servers.forEach(server -> server.calls.set(0));
  }

  @AfterEach
  final void stop() throws Exception {
    try {
      awaitInFlight(0);
    } finally {
      client.close();
      for (TestServer server : servers) {
        server.stop();
      }
    }
  }

  /** The server's name, or what went wrong. */
  protected final String answer(Duration timeout) throws InterruptedException {
    try {
      return client.call(timeout).get();
    } catch (ExecutionException failure) {
      return "failed: " + failure.getCause();
    }
  }

  protected final void awaitInFlight(int count) {
    eventually(
        () ->
            assertThat(client.pool().members().stream().mapToInt(Member::inFlight).sum())
                .isEqualTo(count));
  }

  protected final void all(Behaviour behaviour) {
    servers.forEach(server -> server.behaviour = behaviour);
  }

  protected final int callsReceived() {
    return servers.stream().mapToInt(server -> server.calls.get()).sum();
  }

  private void awaitAvoided(TestServer server, Duration timeout) {
    eventually(
        () -> {
          int before = server.calls.get();
          for (int i = 0; i < 20; i++) {
            assertThat(answer(timeout)).startsWith("server-");
          }
          assertThat(server.calls).hasValue(before);
        });
  }

  private void awaitReturn(TestServer server) {
    server.behaviour = Behaviour.ANSWER;
    eventually(
        () -> {
          skipped.addAndGet(SECONDS.toNanos(10));
          assertThat(answer(PATIENCE)).isEqualTo(server.name());
        });
    eventually(() -> assertThat(client.pool().members()).allMatch(Member::isUsable));
  }

  @Test
  final void aSlowMemberGetsLess() throws Exception {
    servers.get(0).behaviour = Behaviour.SLOW;
    Callable<List<String>> caller =
        () -> {
          List<String> answers = new ArrayList<>();
          for (int i = 0; i < 25; i++) {
            answers.add(answer(PATIENCE));
          }
          return answers;
        };
    for (Future<List<String>> answers :
        Stream.generate(() -> inBackground(caller)).limit(6).toList()) {
      assertThat(answers.get()).allMatch(it -> it.startsWith("server-"));
    }

    assertThat(servers.get(0).calls)
        .as("of 150 calls, where taking turns gives 50")
        .hasValueLessThan(30);
  }

  @Test
  final void aDeadMemberIsAvoidedAndComesBack() throws Exception {
    TestServer dead = servers.get(1);
    dead.stop();
    awaitAvoided(dead, PATIENCE);

    dead.start();
    awaitReturn(dead);
  }

  @Test
  final void aFrozenMemberIsAvoidedAndComesBack() {
    servers.get(1).behaviour = Behaviour.FREEZE;
    awaitAvoided(servers.get(1), IMPATIENT);
    awaitReturn(servers.get(1));
  }

  @Test
  final void aMemberThatRefusesCallsIsAvoidedAndComesBack() {
    servers.get(1).behaviour = Behaviour.REFUSE;
    awaitAvoided(servers.get(1), PATIENCE);
    awaitReturn(servers.get(1));
  }

  @Test
  final void aCallCountsUntilItIsCancelled() {
    assumeTrue(canCancel());
    all(Behaviour.FREEZE);
    Future<String> call = client.call(PATIENCE.multipliedBy(2));
    eventually(() -> assertThat(callsReceived()).isOne());
    awaitInFlight(1);

    call.cancel(true);
    awaitInFlight(0);
  }

  @Test
  final void nothingCountsAfterATimeout() throws Exception {
    all(Behaviour.FREEZE);
    assertThat(answer(IMPATIENT)).startsWith("failed");
    awaitInFlight(0);
  }

  @Test
  final void nothingCountsAfterAnException() throws Exception {
    all(Behaviour.BREAK);
    assertThat(answer(PATIENCE)).startsWith("failed");
    awaitInFlight(0);
  }

  @Test
  final void nothingCountsAfterAnUnreadBody() throws Exception {
    all(Behaviour.STALL);
    client.abandonBody();
    assertThat(callsReceived()).isOne();
    awaitInFlight(0);
  }

  @Test
  final void aCallPastTheLimitIsRefusedWithoutReachingAMember() throws Exception {
    assumeTrue(canCancel());
    client.pool().reconfigure(client.pool().toBuilder().maxInFlight(1).queueSize(0));
    all(Behaviour.FREEZE);
    List<Future<String>> held = Stream.generate(() -> client.call(PATIENCE)).limit(3).toList();
    eventually(() -> assertThat(callsReceived()).isEqualTo(3));

    assertThat(answer(PATIENCE)).startsWith("failed");
    assertThat(callsReceived()).isEqualTo(3);
    held.forEach(call -> call.cancel(true));
  }

  @Test
  final void loadReportsReachThePool() {
    eventually(
        () ->
            assertThat(client.pool().members())
                .allSatisfy(
                    member ->
                        assertThat(
                                member
                                    .report(LoadReport.KEY)
                                    .map(it -> it.value().utilization().orElseThrow()))
                            .contains(0.25)));
  }
}
