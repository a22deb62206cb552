package io.evenkeel.origin;

import static io.evenkeel.origin.Client.request;
import static io.evenkeel.origin.Waits.eventually;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.evenkeel.origin.connection.Limits;
import io.evenkeel.origin.http.Content;
import io.evenkeel.origin.http.Response;
import io.evenkeel.origin.site.Site;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class SlowClientsTest {
  private static final Duration NEVER = ofHours(1);
  private static final Duration SOON = ofSeconds(1);

  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path root;
  private final Queue<FileChannel> opened = new ConcurrentLinkedQueue<>();

  private void serve(Duration idle, Duration request) throws IOException {
    serve(Limits.DEFAULT.withTimeouts(idle, request));
  }

  /** With one handler and queues of one, which any client that held on to a stage would fill. */
  private void serve(Limits limits) throws IOException {
    Files.writeString(root.resolve("page"), "a page");
    Rig.writeHuge(root.resolve("huge"));
    Site site = Site.files(root);
    rig.serve(
        limits.withStages(1, 1, NEVER),
        (asked, endpoints) -> {
          Response response = site.handle(asked, endpoints);
          opened.add(((Content.InFile) response.content()).file());
          return response;
        });
  }

  private void assertNothingIsLeftOpen() {
    eventually(() -> assertThat(rig.server.connections()).isZero());
    assertThat(opened).isNotEmpty().noneMatch(FileChannel::isOpen);
  }

  @Test
  void waitingClientsHoldNoThreadAndAreServedWhenTheyGoOn() throws IOException {
    serve(NEVER, NEVER);
    int many = rig.stage("parse").maxThreads() + 10;
    List<Client> warm = rig.crowd(many, "");
    List<Client> keptAlive = rig.crowd(many, request("GET /page"));
    List<Client> midHead = rig.crowd(many, "GET /page HTTP/1.1\r\nHo");
    List<Client> midContent = rig.crowd(many, request("GET /page", "Content-Length: 2") + "a");
    List<Client> notReading = rig.crowd(many, request("GET /huge"));

    assertThat(rig.ask("GET /page").body()).isEqualTo("a page");
    eventually(
        () -> {
          assertThat(rig.server.connections()).isEqualTo(5 * many);
          assertThat(rig.server.stages()).allMatch(it -> it.busy() == 0 && it.queued() == 0);
        });

    for (int i = 0; i < many; i++) {
      assertThat(warm.get(i).ask("GET /page").body()).isEqualTo("a page");
      assertThat(keptAlive.get(i).answer().body()).isEqualTo("a page");
      assertThat(midHead.get(i).send("st: a\r\n\r\n").answer().body()).isEqualTo("a page");
      assertThat(midContent.get(i).send("b").answer().body()).isEqualTo("a page");
    }
    Client reader = notReading.get(0);
    assertThat(reader.head().status()).isEqualTo(200);
    reader.input.skipNBytes(Rig.HUGE);
    assertThat(reader.ask("GET /page").body()).isEqualTo("a page");
  }

  @Test
  void atTheLimitOnConnectionsAnIdleClientGivesWayToANewOne() throws IOException {
    serve(Limits.DEFAULT.withTimeouts(NEVER, NEVER).withConnections(3));
    List<Client> idle = rig.crowd(3, "");
    assertThat(rig.ask("GET /page").body()).isEqualTo("a page");
    eventually(() -> assertThat(idle).anyMatch(Client::wasHungUpOn));
  }

  @Test
  void idleClientsAreClosed() throws IOException {
    serve(SOON, NEVER);
    Client silent = rig.connect();
    Client keptAlive = rig.connect();
    assertThat(keptAlive.ask("GET /page").status()).isEqualTo(200);
    assertThat(silent.isHungUpOn()).isTrue();
    assertThat(keptAlive.isHungUpOn()).isTrue();
    assertNothingIsLeftOpen();
  }

  @Test
  void aRequestHasOneDeadlineHoweverItTrickles() throws IOException {
    serve(NEVER, SOON);
    Client stalled = rig.connect().send(request("GET /page", "Content-Length: 2") + "a");
    Client trickling = rig.connect().send("GET /page HTTP/1.1\r\nSlow: ");
    eventually(() -> assertThatIOException().isThrownBy(() -> trickling.send("a")));
    assertThat(stalled.isHungUpOn()).isTrue();
  }

  @Test
  void aClientThatStopsReadingIsClosedWithItsFile() throws IOException {
    serve(SOON, NEVER);
    assertThat(rig.connect().send(request("GET /huge")).head().status()).isEqualTo(200);
    assertNothingIsLeftOpen();
  }

  @Test
  void aClientThatLeavesMidResponseIsClosedWithItsFile() throws IOException {
    serve(NEVER, NEVER);
    try (Client client = rig.connect()) {
      assertThat(client.ask("HEAD /huge").status()).isEqualTo(200);
      assertThat(client.send(request("GET /huge")).head().status()).isEqualTo(200);
    }
    assertNothingIsLeftOpen();
  }
}
