package io.evenkeel.gateway.log;

import static io.evenkeel.netty.testing.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AccessLogTest {
  @RegisterExtension final Rig rig = new Rig();

  private Wire client(AccessLog log) {
    HttpProxy proxy =
        rig.own(
            HttpProxy.builder()
                .pool(rig.pool(rig.origin().answering("hi").upstream()))
                .accessListener(log.listener("front", AccessFormat.USUAL))
                .build());
    return rig.connect(rig.serve(proxy.initializer()));
  }

  @Test
  void aStuckFileCostsCountedLinesAndNoRequest() {
    CompletableFuture<Void> unstuck = new CompletableFuture<>();
    ByteArrayOutputStream file =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void write(byte[] bytes, int from, int length) {
            unstuck.join();
            super.write(bytes, from, length);
          }
        };
    AccessLog log = rig.own(new AccessLog(2000));
    log.switchTo(file);
    Wire client = client(log);
    for (int index = 0; index < 100; index++) {
      assertThat(client.ask("GET /").status()).isEqualTo(200);
    }
    eventually(() -> assertThat(log.dropped()).isPositive());
    unstuck.complete(null);
    eventually(
        () -> assertThat(file.toString(UTF_8).lines().count() + log.dropped()).isEqualTo(100));
  }

  @Test
  void aFailedWriteIsCountedAndTheNextFileWorks() throws IOException {
    OutputStream broken = OutputStream.nullOutputStream();
    broken.close();
    ByteArrayOutputStream next = new ByteArrayOutputStream();
    AccessLog log = rig.own(new AccessLog(1 << 20));
    log.switchTo(broken);
    Wire client = client(log);
    client.ask("GET /lost");
    eventually(() -> assertThat(log.dropped()).isOne());
    log.switchTo(next);
    client.ask("GET /\"kept\u0085");
    eventually(
        () ->
            assertThat(next.toString(UTF_8))
                .hasLineCount(1)
                .contains("\"target\":\"/\\\"kept\\u0085\""));
    assertThat(log.dropped()).isOne();
  }
}
