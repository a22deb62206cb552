package io.evenkeel.netty.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.http.Route;
import io.evenkeel.netty.ingress.Ingress;
import io.evenkeel.netty.memory.MemoryBudget;
import io.evenkeel.netty.metrics.MemoryMetrics;
import io.evenkeel.netty.tcp.TcpProxy;
import io.evenkeel.netty.testing.Flood;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Pki;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import io.evenkeel.netty.tls.ServerTls;
import io.evenkeel.netty.transport.Transport;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoop;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What an HTTP or TCP proxy does at each level of pressure, which other holders have caused. */
class PressureTest {
  private static final int LIMIT = 8 << 20;

  @RegisterExtension final Rig rig = new Rig();
  private final Origin origin = rig.origin();
  private final MemoryBudget budget = MemoryBudget.of(LIMIT);
  private final List<String> failures = new CopyOnWriteArrayList<>();
  private final HttpProxy.Builder settings =
      HttpProxy.builder()
          .memoryBudget(budget)
          .accessListener(access -> access.failure().ifPresent(failures::add));
  private long othersHold;

  private void raiseTo(Pressure level) {
    setOthers((long) LIMIT * level.percent / 100 + 1);
  }

  private void setOthers(long bytes) {
    ((Budget) budget).publish(bytes - othersHold);
    othersHold = bytes;
  }

  private long held() {
    return budget.used() - othersHold;
  }

  private int serve(Upstream... upstreams) {
    return rig.serve(rig.own(settings.pool(rig.pool(upstreams)).build()).initializer());
  }

  private static String put(String body) {
    return Wire.request("PUT /", "Content-Length: " + body.length()) + body;
  }

  @Test
  void aBodyHeldForARetryIsChargedAndGivenUpFirst() {
    Origin second = rig.origin().answering("second");
    Wire client = rig.connect(serve(origin.upstream(), second.upstream()));
    Wire far = sendTo(client, put(Wire.noise(60_000)));
    Waits.eventually(() -> assertThat(held()).isGreaterThan(60_000));

    raiseTo(Pressure.NO_REPLAY);
    Waits.eventually(() -> assertThat(held()).isLessThan(8_000));
    assertThat(failures).isEmpty();
    far.reset();
    assertThat(client.message().status()).isEqualTo(502);
    assertThat(second.requests).isEmpty();
  }

  private Wire sendTo(Wire client, String request) {
    client.send(request);
    Wire far = origin.accept();
    far.message();
    return far;
  }

  @Test
  void aTinyBodyIsStillRetried() {
    raiseTo(Pressure.ABORT_STALLED);
    Wire client =
        rig.connect(serve(origin.upstream(), rig.origin().answering("second").upstream()));
    sendTo(client, put("tiny")).reset();
    assertThat(client.message().body).isEqualTo("second");
  }

  @Test
  void transfersThatMoveArriveWhole() {
    raiseTo(Pressure.ABORT_STALLED);
    String body = Wire.noise(2 << 20);
    origin.answering(request -> Wire.ok(request.body));
    Wire client = rig.connect(serve(origin.upstream())).send(put(body));
    assertThat(client.message().body.equals(body)).isTrue();
    Waits.eventually(() -> assertThat(held()).isZero());
  }

  @Test
  void pipelinedRequestsWaitInTheKernel() {
    raiseTo(Pressure.SMALL_READS);
    Wire client = rig.connect(serve(origin.upstream()));
    sendTo(client, Wire.request("GET /"));
    new Flood(client).expectHeldBack();
    assertThat(held()).isBetween(4096L, 16 * 1024L);
  }

  @Test
  void aPeerThatClosesCannotMakeTheProxyReadMoreThanThereIsRoomFor() {
    assumeTrue(Transport.epoll().isAvailable());
    settings.answerHalfClosed(true);
    raiseTo(Pressure.EXHAUSTED);
    AtomicLong read = new AtomicLong();
    ChannelHandler counter =
        new ChannelInboundHandlerAdapter() {
          @Override
          public void channelRead(ChannelHandlerContext ctx, Object message) {
            read.addAndGet(((ByteBuf) message).readableBytes());
            ctx.fireChannelRead(message);
          }
        };
    HttpProxy proxy = rig.own(settings.pool(rig.pool(origin.upstream())).build());
    Wire client = rig.connect(rig.host(pipeline -> pipeline.addLast(counter, proxy.initializer())));
    sendTo(client, Wire.request("GET /"));
    EventLoop loop = rig.group().next();
    CompletableFuture<Void> closed = new CompletableFuture<>();
    // The loop is held up until the bytes and their end have both come.
    loop.execute(closed::join);
    client.send("x".repeat(50_000)).halfClose();
    closed.complete(null);
    Waits.eventually(() -> assertThat(failures).containsExactly("out_of_memory"));
    assertThat(read).hasValueLessThan(20_000);
  }

  @Test
  void aTunnelWithALargeHeadIsAbortedOnlyIfItIsSilent() {
    int port = serve(origin.upstream());
    Wire busy = rig.connect(port);
    Wire busyFar = openTunnelWithLargeHead(busy);
    Wire silent = rig.connect(port);
    openTunnelWithLargeHead(silent);

    raiseTo(Pressure.ABORT_STALLED);
    Waits.eventually(
        () -> {
          busy.send("!");
          assertThat(busyFar.read(1)).isEqualTo("!");
          assertThat(failures).isNotEmpty();
        });
    assertThat(silent.endsInReset()).isTrue();
    busyFar.send("?");
    assertThat(busy.read(1)).isEqualTo("?");
    assertThat(failures).containsExactly("out_of_memory");
  }

  private Wire openTunnelWithLargeHead(Wire client) {
    String upgrade = "Connection: Upgrade\r\nUpgrade: websocket";
    Wire far = sendTo(client, Wire.request("GET /", upgrade, "Cookie: " + "c".repeat(20_000)));
    far.send(Wire.head("HTTP/1.1 101 Switching", upgrade));
    assertThat(client.readHead().status()).isEqualTo(101);
    return far;
  }

  @Test
  void aSlowDownloadWithALargeHeadOutlivesASilentRequest() {
    int port = serve(origin.upstream());
    H2Wire slow = H2Wire.client(rig.connect(port), H2Wire.INITIAL_WINDOW, 0);
    slow.request(1, true, "GET /", "cookie: " + "c".repeat(15_000));
    Wire far = origin.accept();
    far.readHead();
    far.send(Wire.head("HTTP/1.1 200 OK", "Content-Length: 99999") + Wire.noise(10_000));
    slow.next(H2Wire.HEADERS);
    Wire silent = rig.connect(port);
    sendTo(silent, Wire.request("GET /", "Cookie: " + "c".repeat(15_000)));

    raiseTo(Pressure.ABORT_STALLED);
    Waits.eventually(
        () -> {
          slow.grant(1, 1).next(H2Wire.DATA);
          assertThat(failures).isNotEmpty();
        });
    assertThat(silent.message().status()).isEqualTo(503);
    slow.grant(1, 1).next(H2Wire.DATA);
    assertThat(failures).containsExactly("out_of_memory");
  }

  @Test
  void anHttp2WindowShrinksAndItsStreamStillMoves() {
    origin.answering(request -> Wire.ok("got " + request.body.length()));
    H2Wire client = H2Wire.client(rig.connect(serve(origin.upstream()))).roundTrip();
    assertThat(client.window(1)).isEqualTo(256 * 1024);
    client.request(1, false, "POST /");
    // Netty sends no update for less than half a window, so the smaller one starts out overdrawn.
    String piece = "x".repeat(4000);
    for (int sent = 0; sent < 20; sent++) {
      client.dataWhenAllowed(1, piece);
    }
    client.roundTrip();

    raiseTo(Pressure.SMALL_READS);
    client.roundTrip().roundTrip();
    assertThat(client.window(3)).isEqualTo(8 * 1024);
    for (int sent = 0; sent < 20; sent++) {
      client.dataWhenAllowed(1, piece);
    }
    client.data(1, true, "").next(H2Wire.HEADERS);
    assertThat(client.body()).isEqualTo("got 160000");

    setOthers(0);
    Waits.eventually(() -> assertThat(client.roundTrip().window(3)).isEqualTo(256 * 1024));
  }

  @Test
  void aQueuedUploadIsAbortedWith503AndALongPollIsSpared() {
    UpstreamPool pool =
        rig.pool(
            limits -> limits.maxInFlight(1).queueSize(1).queueTimeout(Waits.PATIENCE),
            origin.upstream());
    int port = rig.serve(rig.own(settings.pool(pool).build()).initializer());
    Wire poll = rig.connect(port);
    Wire far = sendTo(poll, Wire.request("GET /"));
    Wire upload = rig.connect(port).send(put(Wire.noise(50_000)));
    Waits.eventually(() -> assertThat(held()).isGreaterThan(50_000));

    raiseTo(Pressure.ABORT_STALLED);
    assertThat(upload.message().status()).isEqualTo(503);
    far.send(Wire.ok("news"));
    assertThat(poll.message().body).isEqualTo("news");
    assertThat(failures).containsExactly("out_of_memory");
  }

  @Test
  void anUploadToAnUpstreamThatDoesNotReadIsAbortedWithoutBlame() {
    Wire client = rig.connect(serve(origin.upstream()));
    new Flood(client.send(Wire.request("POST /", "Content-Length: " + Flood.TOTAL)))
        .expectHeldBack();
    raiseTo(Pressure.ABORT_STALLED);
    assertThat(client.message().status()).isEqualTo(503);
    rig.expectOutcomes(Outcome.CANCELLED);
    Waits.eventually(() -> assertThat(failures).containsExactly("out_of_memory"));
  }

  @Test
  void anUnfinishedHttp1HeadIsChargedAndAborted() {
    Wire client = rig.connect(serve(origin.upstream()));
    client.send("GET / HTTP/1.1\r\n" + ("x-filler: " + "x".repeat(1000) + "\r\n").repeat(50));
    expectAbortOf(client, 50_000);
    assertThat(failures).containsExactly("out_of_memory");
  }

  @Test
  void anUnfinishedHttp2HeadIsChargedAndAborted() {
    H2Wire client = H2Wire.client(rig.connect(serve(origin.upstream()))).roundTrip();
    String fragment = "\0".repeat(16_000);
    client.send(H2Wire.HEADERS, 0, 1, fragment).send(H2Wire.CONTINUATION, 0, 1, fragment);
    expectAbortOf(client.wire, 32_000);
  }

  @Test
  void anUnfinishedTlsRecordIsChargedAndAborted(@TempDir Path folder) throws Exception {
    Pki.Issued issued = new Pki(folder).issue("app.test");
    ServerTls tls = ServerTls.builder().certificate(issued.certificate(), issued.key()).build();
    settings.ingress(Ingress.builder().tls(tls).build());
    expectAbortOf(rig.connect(serve(origin.upstream())).send(unfinishedClientHello()), 15_000);
  }

  @Test
  void anUnfinishedHelloToATcpProxyIsChargedAndAborted() {
    Backend backend = rig.own(Backend.of(rig.pool(origin.upstream())));
    TcpProxy proxy =
        rig.own(TcpProxy.builder().route("app.test", backend).memoryBudget(budget).build());
    expectAbortOf(
        rig.connect(rig.serve(proxy.initializer())).send(unfinishedClientHello()), 15_000);
  }

  /** A handshake record of 16,000 bytes, less its last thousand. */
  private static String unfinishedClientHello() {
    return "\026\003\003\076\200" + "\001\000\076\174" + "\003".repeat(15_000);
  }

  private void expectAbortOf(Wire client, int bytes) {
    Waits.eventually(() -> assertThat(held()).isGreaterThan(bytes));
    raiseTo(Pressure.ABORT_STALLED);
    Waits.eventually(() -> assertThat(((Budget) budget).aborted()).isOne());
    client.endsInReset(); // it returns once the connection has ended in any way
    Waits.eventually(() -> assertThat(held()).isZero());
  }

  @Test
  void aBusyRouteIsRefusedAndAQuietOneStillServesSmallRequests() {
    SimpleMeterRegistry meters = new SimpleMeterRegistry();
    rig.own(MemoryMetrics.of(budget)).bindTo(meters);
    settings.route(
        Route.builder()
            .pathPrefix("/quiet")
            .to(rig.pool(rig.origin().answering("fine").upstream())));
    int port = serve(origin.upstream());
    raiseTo(Pressure.REFUSE);
    List<Wire> busy =
        Stream.generate(() -> sendTo(rig.connect(port), Wire.request("GET /"))).limit(16).toList();

    Message refused = rig.connect(port).ask("GET /");
    assertThat(refused.status()).isEqualTo(503);
    assertThat(refused.get("proxy-status"))
        .startsWith("evenkeel; error=proxy_internal_error; details=");
    Wire quiet = rig.connect(port);
    for (int count = 0; count < 20; count++) {
      assertThat(quiet.ask("GET /quiet").body).isEqualTo("fine");
    }
    assertThat(quiet.ask("PUT /quiet", "Content-Length: 1000000").status()).isEqualTo(503);

    assertThat(meters.get("evenkeel.memory.refused").functionCounter().count()).isEqualTo(2);
    assertThat(meters.get("evenkeel.memory.limit.bytes").gauge().value()).isEqualTo(LIMIT);
    assertThat(meters.get("evenkeel.memory.used.bytes").gauge().value())
        .isGreaterThan((double) othersHold);
    busy.forEach(far -> far.send(Wire.ok("")));
    Waits.eventually(() -> assertThat(rig.outcomes()).hasSize(36).containsOnly(Outcome.SUCCESS));
  }

  @Test
  void aTcpProxyRefusesConnectionsPastItsHeadroom() {
    TcpProxy proxy =
        rig.own(
            TcpProxy.builder()
                .pool(rig.pool(origin.upstream()))
                .memoryBudget(budget)
                .accessListener(access -> access.failure().ifPresent(failures::add))
                .build());
    int port = rig.serve(proxy.initializer());
    raiseTo(Pressure.REFUSE);
    for (int count = 0; count < 16; count++) {
      sendTo(rig.connect(port), Wire.request("GET /"));
    }
    assertThatThrownBy(() -> rig.connect(port).read(1)).isInstanceOf(Wire.Cut.class);
    Waits.eventually(() -> assertThat(failures).containsExactly("out_of_memory"));
  }

  @Test
  void aBudgetBelowOneMibIsRefused() {
    assertThatThrownBy(() -> budget.resize(64)).hasMessageContaining("1 MiB", "64 bytes");
    assertThat(budget.limit()).isEqualTo(LIMIT);
  }
}
