package io.evenkeel.origin;

import static io.evenkeel.origin.Client.request;
import static io.evenkeel.origin.Waits.eventually;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.origin.connection.Limits;
import io.evenkeel.origin.http.Handler;
import io.evenkeel.origin.http.Response;
import io.evenkeel.origin.stage.StageStatus;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StagesTest {
  @RegisterExtension final Rig rig = new Rig();
  private final CountDownLatch gate = new CountDownLatch(1);
  private final Handler gated =
      (request, endpoints) -> {
        gate.await();
        return Response.text(200, request.target().query());
      };

  private void assertAllAnswered(List<Client> clients) throws IOException {
    for (Client client : clients) {
      assertThat(client.answer().status()).isEqualTo(200);
    }
  }

  @Test
  void aFullQueueHoldsBackEachStageBeforeItAndLosesNothing() throws IOException {
    rig.serve(Limits.DEFAULT.withStages(3, 2, ofHours(1)), gated);
    int parsers = rig.stage("parse").maxThreads();
    List<Client> inside = rig.crowd(2 + 3 + parsers + 3, request("GET /"));
    eventually(
        () ->
            assertThat(rig.server.stages())
                .contains(
                    new StageStatus("accept", 0, 0, 1, 0, 1),
                    new StageStatus("parse", 3, 3, parsers, parsers, parsers),
                    new StageStatus("handle", 3, 3, 2, 2, 2)));

    List<Client> outside = rig.crowd(10, request("GET /"));
    eventually(
        () -> {
          assertThat(rig.stage("accept").busy()).isOne();
          assertThat(rig.server.connections()).isEqualTo(inside.size() + 1);
        });

    gate.countDown();
    assertAllAnswered(inside);
    assertAllAnswered(outside);
  }

  @Test
  void poolsGrowBeforeTheirQueuesFillAndShrinkWhenIdle() throws IOException {
    rig.serve(Limits.DEFAULT.withStages(100, 8, ofMillis(50)), gated);
    assertThat(rig.stage("handle").threads()).isZero();
    List<Client> clients = rig.crowd(5, request("GET /"));
    eventually(
        () ->
            assertThat(rig.stage("handle")).isEqualTo(new StageStatus("handle", 0, 100, 5, 5, 8)));
    clients.addAll(rig.crowd(7, request("GET /")));
    eventually(
        () ->
            assertThat(rig.stage("handle")).isEqualTo(new StageStatus("handle", 4, 100, 8, 8, 8)));

    gate.countDown();
    assertAllAnswered(clients);
    eventually(
        () ->
            assertThat(rig.server.stages())
                .extracting(StageStatus::threads)
                .containsExactly(1, 0, 0, 0));
    assertThat(clients.get(0).ask("GET /?again").body()).isEqualTo("again");
  }

  @Test
  void theFiguresCanBeReadWhileEveryHandlerIsBusy() throws IOException {
    rig.serve(Limits.DEFAULT.withStages(9, 2, ofHours(1)), gated);
    rig.crowd(5, request("GET /"));
    Client watcher = rig.connect();
    eventually(
        () ->
            assertThat(watcher.ask("GET /-/stages").body())
                .containsSubsequence(
                    "{\"connections\": 6,",
                    "\"accept\": {",
                    "\"parse\": {",
                    "\"handle\": {\"queued\": 3, \"capacity\": 9, \"threads\": 2, \"busy\": 2,",
                    "\"reply\": {"));
    assertThat(watcher.ask("HEAD /-/stages").field("Content-Type")).isEqualTo("application/json");
  }

  @Test
  void pipelinesThroughTheSmallestQueuesKeepTheirOrder() throws IOException {
    gate.countDown();
    rig.serve(Limits.DEFAULT.withStages(1, 3, ofMillis(1)), gated);
    StringBuilder pipeline = new StringBuilder();
    for (int i = 0; i < 50; i++) {
      pipeline.append(request("GET /?" + i));
    }
    for (Client client : rig.crowd(30, pipeline.toString())) {
      for (int i = 0; i < 50; i++) {
        assertThat(client.answer().body()).isEqualTo(Integer.toString(i));
      }
    }
  }

  @Test
  void aFailingHandlerCostsOnlyItsOwnRequest() throws IOException {
    rig.serve(
        Limits.DEFAULT.withStages(9, 1, ofHours(1)),
        (request, endpoints) ->
            switch (request.target().query()) {
              case "bug" -> throw new IllegalStateException("expected by the test");
              case "hang-up" -> throw new IOException();
              case "interrupt" -> {
                gate.await();
                throw new InterruptedException();
              }
              default -> Response.text(200, "well");
            });
    assertThat(rig.ask("GET /?bug").status()).isEqualTo(500);
    assertThat(rig.connect().send(request("GET /?hang-up")).isHungUpOn()).isTrue();
    eventually(() -> assertThat(rig.stage("handle").busy()).isZero());

    Client interrupted = rig.connect().send(request("GET /?interrupt"));
    eventually(() -> assertThat(rig.stage("handle").busy()).isOne());
    List<Client> behind = rig.crowd(3, request("GET /"));
    eventually(() -> assertThat(rig.stage("handle").queued()).isEqualTo(3));
    gate.countDown();
    assertThat(interrupted.isHungUpOn()).isTrue();
    assertAllAnswered(behind);
  }

  @Test
  void closingEndsEveryThreadAndConnectionEvenWhenFull() throws IOException {
    rig.serve(Limits.DEFAULT.withStages(1, 1, ofHours(1)), gated);
    List<Client> clients = rig.crowd(rig.stage("parse").maxThreads() + 10, request("GET /"));
    eventually(() -> assertThat(rig.stage("handle").queued()).isOne());
    rig.server.close();
    for (Client client : clients) {
      assertThat(client.isHungUpOn()).isTrue();
    }
    assertThat(rig.server.connections()).isZero();
    eventually(
        () ->
            assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith("origin-")));
  }
}
