package io.evenkeel.netty.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.ingress.Ingress;
import io.evenkeel.netty.memory.MemoryBudget;
import io.evenkeel.netty.tcp.TcpProxy;
import io.evenkeel.netty.testing.Flood;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Pki;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import io.evenkeel.netty.tls.ServerTls;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Downloads that nobody reads, through every kind of proxy, under a small budget. */
@ParameterizedClass
@EnumSource(StalledTransfersTest.Kind.class)
class StalledTransfersTest {
  private static final int MIB = 1 << 20;
  private static final int CLIENTS = 18;
  private static final String UPGRADE = "Connection: Upgrade\r\nUpgrade: websocket";

  enum Kind {
    HTTP,
    HTTP_OVER_TLS,
    HTTP_2,
    TUNNEL,
    TCP,
    TCP_OVER_TLS
  }

  @RegisterExtension final Rig rig = new Rig();
  private final Origin origin = rig.origin();
  private final MemoryBudget budget = MemoryBudget.of(64 * MIB);
  private final List<String> failures = new CopyOnWriteArrayList<>();
  private final List<Wire> clients = new ArrayList<>();

  @Parameter Kind kind;
  @TempDir Path folder;
  private Pki pki;
  private int port;

  @BeforeEach
  void serve() throws Exception {
    rig.group(2);
    Ingress.Builder ingress = Ingress.builder();
    if (kind == Kind.HTTP_OVER_TLS || kind == Kind.TCP_OVER_TLS) {
      pki = new Pki(folder);
      Pki.Issued issued = pki.issue("app.test");
      ingress.tls(ServerTls.builder().certificate(issued.certificate(), issued.key()).build());
    }
    UpstreamPool pool = rig.pool(origin.upstream());
    AccessListener listener = access -> access.failure().ifPresent(failures::add);
    port =
        rig.serve(
            isTcp()
                ? rig.own(
                        TcpProxy.builder()
                            .pool(pool)
                            .ingress(ingress.build())
                            .memoryBudget(budget)
                            .accessListener(listener)
                            .build())
                    .initializer()
                : rig.own(
                        HttpProxy.builder()
                            .pool(pool)
                            .ingress(ingress.build())
                            .memoryBudget(budget)
                            .accessListener(listener)
                            .build())
                    .initializer());
  }

  private boolean isTcp() {
    return kind == Kind.TCP || kind == Kind.TCP_OVER_TLS;
  }

  /** Starts a download that its client does not read. */
  private Flood download() throws Exception {
    Wire client = rig.own(pki == null ? Wire.to(port) : pki.connect(port, "app.test", null));
    clients.add(client);
    switch (kind) {
      case HTTP_2 -> H2Wire.client(client).request(1, true, "GET /");
      case TUNNEL -> client.send(Wire.request("GET /", UPGRADE));
      default -> client.send(Wire.request("GET /"));
    }
    Wire far = origin.accept();
    far.readHead();
    far.socket().setSendBufferSize(16 * 1024);
    return new Flood(
        far.send(
            kind == Kind.TUNNEL
                ? Wire.head("HTTP/1.1 101 Switching", UPGRADE)
                : Wire.head("HTTP/1.1 200 OK", "Content-Length: " + Flood.TOTAL)));
  }

  private void stall(int count) throws Exception {
    List<Flood> floods = new ArrayList<>();
    while (floods.size() < count) {
      floods.add(download());
    }
    floods.stream()
        .map(flood -> Waits.inBackground(flood::expectHeldBack))
        .toList()
        .forEach(Waits::get);
  }

  private void leave() {
    clients.forEach(Wire::reset);
    Waits.eventually(() -> assertThat(budget.used()).isZero());
    Waits.eventually(() -> assertThat(rig.outcomes()).hasSameSizeAs(clients));
    assertThat(rig.outcomes()).noneMatch(Outcome::isFault);
  }

  @Test
  void theyAreChargedAndTheLargestAreAbortedWhenTheBudgetShrinks() throws Exception {
    stall(CLIENTS);
    assertThat(budget.used()).isGreaterThan(MIB);
    assertThat(failures).isEmpty();

    budget.resize(MIB);
    Waits.eventually(() -> assertThat(budget.used()).isLessThan(MIB * 4 / 5));
    Waits.eventually(() -> assertThat(failures).isNotEmpty().containsOnly("out_of_memory"));
    assertThat(failures).as("only as many as needed").hasSizeLessThan(CLIENTS);
    leave();
  }

  @Test
  void underPressureTheKernelHoldsTheBytesAndNoneIsAborted() throws Exception {
    budget.resize(MIB);
    long others = MIB / 2;
    ((Budget) budget).publish(others);
    stall(6);
    assertThat(budget.used() - others).isBetween(1L, 6 * 20 * 1024L);
    assertThat(failures).isEmpty();
    ((Budget) budget).publish(-others);
    leave();
  }
}
