package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Wire.chunk;
import static io.evenkeel.netty.testing.Wire.noise;
import static io.evenkeel.netty.testing.Wire.request;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.http.filter.Filters;
import io.evenkeel.netty.memory.MemoryBudget;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Wire;
import java.util.List;
import org.junit.jupiter.api.Test;

class MirrorTest extends FeatureTest {
  private final Origin shadow = rig.origin();

  @Test
  void theCopyIsTheRequestAsItIsForwarded() {
    origin.answering("real");
    shadow.answering("copy");
    String large = noise(500_000);
    Wire client =
        start(Filters.mirror(backendOf(shadow), 1), Filters.setRequestHeader("x-late", "1"));
    assertThat(client.send(post("/a", large)).message().body).isEqualTo("real");
    assertThat(client.ask("GET /b").body).isEqualTo("real");
    eventually(() -> assertThat(shadow.requests).hasSize(2));
    assertThat(shadow.requests)
        .extracting(it -> it.target() + it.get("x-late") + it.body)
        .containsExactlyInAnyOrder("/a1" + large, "/b1");
  }

  @Test
  void aShareOfNoneAndARefusedRequestAreNotCopied() {
    origin.answering("real");
    shadow.answering("copy");
    Backend copies = backendOf(shadow);
    settings.route(
        Route.builder().path("/none").filter(Filters.mirror(copies, 0)).to(backendOf(origin)));
    settings.route(
        Route.builder()
            .path("/no")
            .filter(Filters.mirror(copies, 1))
            .filter(Filters.respond(403, "a/b", ""))
            .build());
    settings.route(Route.builder().filter(Filters.mirror(copies, 1)).to(backendOf(origin)));
    Wire client = listen();
    List.of("/none", "/no", "/all").forEach(path -> client.ask("GET " + path));
    eventually(
        () -> assertThat(shadow.requests).extracting(Message::target).containsExactly("/all"));
  }

  @Test
  void aMirrorThatIsDownOrDoesNotReadNeverHoldsTheRequestUp() {
    origin.answering("real");
    Backend frozen = backendOf(shadow);
    Wire client = start(Filters.mirror(backendOf(rig.refusing()), 1), Filters.mirror(frozen, 1));
    assertThat(client.send(post("/", "x".repeat(32 << 20))).message().body).isEqualTo("real");
    eventually(() -> assertThat(frozen.pool().members().get(0).inFlight()).isZero());
  }

  @Test
  void aMirrorThatHangsHoldsABoundedNumberOfCopies() {
    origin.answering("real");
    MemoryBudget budget = MemoryBudget.of(1 << 20);
    settings.memoryBudget(budget);
    Backend frozen = backendOf(shadow);
    Wire client = start(Filters.mirror(frozen, 1));
    for (int sent = 0; sent < 40; sent++) {
      assertThat(client.ask("GET /").body).isEqualTo("real");
    }
    assertThat(frozen.pool().members().get(0).inFlight())
        .isBetween(1, budget.defaultMaxConnections() / 8);
  }

  @Test
  void aCopyEndsWhenTheClientLeavesInMidUpload() {
    Wire client =
        start(Filters.mirror(backendOf(shadow), 1)).send(request("POST /", CHUNKED) + chunk("a"));
    Wire copy = shadow.accept();
    copy.readHead();
    client.reset();
    assertThat(copy.rest()).doesNotContain("0\r\n\r\n");
  }
}
