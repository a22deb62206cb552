package io.evenkeel.gateway;

import static io.evenkeel.netty.testing.Waits.PATIENCE;
import static io.evenkeel.netty.testing.Waits.get;
import static io.evenkeel.netty.testing.Waits.inBackground;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.noise;
import static io.evenkeel.netty.testing.Wire.request;
import static io.evenkeel.netty.testing.Wire.to;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.evenkeel.netty.testing.Flood;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A body sixteen times the gateway's heap crosses each pairing, each way, to a slow reader. */
@EnabledIfSystemProperty(named = "large", matches = "true", disabledReason = "runs with -Dlarge")
class GigabyteIT {
  private static final int GIB = 1 << 30;
  private static final int BLOCK = 16_384;
  private static final String LENGTH = "content-length: " + GIB;
  private static final String NOISE = noise(BLOCK + 251);

  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;

  /** One end of the exchange; without {@code h2} it speaks HTTP/1.1. */
  private record End(Wire wire, H2Wire h2, int stream) {
    long pour(AtomicLong sent) {
      CRC32 sum = new CRC32();
      for (int index = 0; index < GIB / BLOCK; index++) {
        String block = NOISE.substring(index % 251, index % 251 + BLOCK);
        sum.update(block.getBytes(ISO_8859_1));
        if (h2 == null) {
          wire.send(block);
        } else {
          h2.dataWhenAllowed(stream, block);
        }
        sent.addAndGet(BLOCK);
      }
      if (h2 != null) {
        h2.data(stream, true, "");
      }
      return sum.getValue();
    }

    /** Twice it reads nothing until the sender has been brought to a stop. */
    long sip(AtomicLong sent) {
      CRC32 sum = new CRC32();
      long nextPause = 0;
      boolean ended = false;
      for (long read = 0; !ended; ) {
        if (read >= nextPause) {
          AtomicLong seen = new AtomicLong(-1);
          await()
              .pollInterval(ofMillis(300))
              .atMost(PATIENCE)
              .until(() -> seen.getAndSet(sent.get()) == sent.get());
          assertThat(sent.get() - read).isLessThan(Flood.TOTAL);
          nextPause += GIB / 2;
        }
        H2Wire.Frame frame = h2 == null ? null : h2.next(H2Wire.DATA);
        String piece = frame == null ? wire.read(BLOCK) : frame.payload();
        sum.update(piece.getBytes(ISO_8859_1));
        read += piece.length();
        ended = frame == null ? read == GIB : frame.isLast();
      }
      return sum.getValue();
    }
  }

  @ParameterizedTest(name = "HTTP/2 in: {0}, out: {1}")
  @CsvSource({"false, false", "true, false", "false, true", "true, true"})
  void itCrossesUnder64MibOfHeapAndOfDirectMemory(boolean h2In, boolean h2Out) throws IOException {
    Origin origin = rig.origin();
    Files.writeString(
        folder.resolve("gateway.yaml"),
        "listeners: [{bind: '127.0.0.1:0', pool: app}]\npools: {app: {upstreams: ['%s'], protocol: %s}}"
            .formatted(origin.upstream(), h2Out ? "h2" : "http1"));
    Wire in = rig.connect(rig.own(Child.smallGateway(folder, "-f", "gateway.yaml")).listenerPort());
    // Windows so wide that only the sockets hold anything back.
    int[] wide = {H2Wire.INITIAL_WINDOW, Integer.MAX_VALUE};
    End client =
        new End(
            in,
            h2In ? H2Wire.client(in, wide).grant(0, GIB).request(1, false, "PUT /", LENGTH) : null,
            1);
    if (!h2In) {
      in.send(request("PUT /", LENGTH));
    }
    Wire out = origin.accept();
    End far = new End(out, h2Out ? H2Wire.server(out, wide).grant(0, GIB) : null, 3);
    skipHead(far);
    cross(client, far);

    if (h2Out) {
      far.h2.headers(far.stream, false, ":status: 200", LENGTH);
    } else {
      out.send(head("HTTP/1.1 200 OK", LENGTH));
    }
    skipHead(client);
    cross(far, client);
  }

  private static void skipHead(End end) {
    assertThat(
            end.h2 == null
                ? end.wire.readHead().get("content-length")
                : end.h2.next(H2Wire.HEADERS).get("content-length"))
        .isEqualTo(String.valueOf(GIB));
  }

  private static void cross(End from, End to) {
    AtomicLong sent = new AtomicLong();
    CompletableFuture<Long> poured = inBackground(() -> from.pour(sent));
    assertThat(to.sip(sent)).isEqualTo(get(poured));
  }
}
