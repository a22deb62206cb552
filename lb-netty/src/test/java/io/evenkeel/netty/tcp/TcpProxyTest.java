package io.evenkeel.netty.tcp;

import static io.evenkeel.netty.testing.Waits.PATIENCE;
import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Waits.get;
import static io.evenkeel.netty.testing.Waits.inBackground;
import static io.evenkeel.netty.testing.Wire.noise;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.ingress.Ingress;
import io.evenkeel.netty.metrics.BackendMetrics;
import io.evenkeel.netty.testing.Flood;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import io.evenkeel.netty.transport.Transport;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass
@MethodSource("io.evenkeel.netty.testing.Rig#transports")
class TcpProxyTest {
  @RegisterExtension final Rig rig = new Rig().onSeveralLoops();
  private final Origin origin = rig.origin();
  private TcpProxy proxy;
  private int port;

  TcpProxyTest(Transport transport) {
    rig.on(transport);
  }

  private Wire start(TcpProxy.Builder builder) {
    proxy = builder.build();
    port = rig.serve(proxy.initializer());
    return rig.connect(port);
  }

  private Wire start() {
    return start(TcpProxy.builder().pool(rig.pool(origin.upstream())));
  }

  private Wire farEnd(Wire client) {
    Wire far = origin.accept();
    client.send("?");
    assertThat(far.read(1)).isEqualTo("?");
    return far;
  }

  @Test
  void eachDirectionEndsByItself() {
    Wire client = start().send("last words").halfClose();
    Wire far = origin.accept();
    assertThat(far.rest()).isEqualTo("last words");
    inBackground(() -> far.send(noise(3 << 20)).halfClose());
    assertThat(client.rest()).isEqualTo(noise(3 << 20));
    rig.expectOutcomes(Outcome.SUCCESS);
  }

  @Test
  void theUpstreamMayFinishFirst() {
    Wire client = start();
    Wire far = origin.accept().send("hello").halfClose();
    assertThat(client.rest()).isEqualTo("hello");
    client.send("still here").close();
    assertThat(far.rest()).isEqualTo("still here");
  }

  @Test
  void aSlowReaderHoldsTheSenderBackEitherWay() {
    Wire client = start();
    Wire far = farEnd(client);
    new Flood(client).expectHeldBack().expectAllAt(far);
    new Flood(far).expectHeldBack().expectAllAt(client);
  }

  @Test
  void aSlowReaderThatHasHalfClosedStillGetsEverything() {
    Wire client = start().halfClose();
    Wire far = origin.accept();
    assertThat(far.rest()).isEmpty();
    new Flood(far).expectHeldBack().expectAllAt(client);

    Wire uploader = rig.connect(port);
    Wire sink = origin.accept().halfClose();
    assertThat(uploader.rest()).isEmpty();
    new Flood(uploader).expectHeldBack().expectAllAt(sink);
  }

  @Test
  void aResetWhileBothDirectionsAreBackedUpEndsTheRelay() {
    Wire client = start();
    Wire far = farEnd(client);
    new Flood(client).expectHeldBack();
    new Flood(far).expectHeldBack();
    client.reset();
    eventually(() -> assertThat(rig.outcomes()).hasSize(1));
  }

  @Test
  void aResetAfterAHalfCloseIsNoticedThoughTheUpstreamIsSilent() {
    Wire client = start().halfClose();
    assertThat(origin.accept().rest()).isEmpty();
    client.reset();
    rig.expectOutcomes(Outcome.CANCELLED);
  }

  @Test
  void anUpstreamsResetAfterItsHalfCloseIsNoticedThoughTheClientIsSilent() {
    Wire client = start();
    Wire far = origin.accept().send("bye").halfClose();
    assertThat(client.rest()).isEqualTo("bye");
    far.reset();
    rig.expectOutcomes(Outcome.SUCCESS);
  }

  @Test
  void aHalfClosedPeerIsNotTakenForOneThatHasReset() {
    start().halfClose();
    Wire far = origin.accept();
    assertThat(far.rest()).isEmpty();
    Wire later = rig.connect(port).halfClose();
    assertThat(origin.accept().rest()).isEmpty();
    // By the time that this reset is noticed, the first relay has been checked too.
    later.reset();
    rig.expectOutcomes(Outcome.CANCELLED);

    far.send("late").close();
    rig.expectOutcomes(Outcome.CANCELLED, Outcome.SUCCESS);
  }

  @Test
  void aTimeoutThatDropsBytesIsNeverACleanEnd() {
    Wire client =
        start(TcpProxy.builder().pool(rig.pool(origin.upstream())).tunnelTimeout(ofMillis(500)));
    new Flood(farEnd(client));
    rig.expectOutcomes(Outcome.SUCCESS);
    assertThat(client.endsInReset()).isTrue();
  }

  @Test
  void aClientsResetIsPassedOnAndIsNoFault() {
    Wire client = start();
    Wire far = farEnd(client);
    client.reset();
    assertThat(far.endsInReset()).isTrue();
    rig.expectOutcomes(Outcome.CANCELLED);
  }

  @Test
  void anUpstreamsResetIsPassedOnAndIsAFaultIfItNeverSpoke() {
    Wire client = start();
    farEnd(client).reset();
    assertThat(client.endsInReset()).isTrue();
    rig.expectOutcomes(Outcome.FAILURE);
  }

  @Test
  void aClientThatHalfClosesAndThenVanishesFreesItsLease() {
    Wire client = start();
    Wire far = farEnd(client);
    client.close();
    assertThat(far.rest()).isEmpty();
    assertThatThrownBy(() -> IntStream.range(0, 100_000).forEach(block -> far.send(noise(1000))))
        .isInstanceOf(Wire.Cut.class);
    rig.expectOutcomes(Outcome.SUCCESS);
  }

  @Test
  void refusedAndUnansweredConnectsFailOverWithTheEarlyBytes() {
    Dialer impatient = Dialer.builder().connectTimeout(ofMillis(500)).build();
    UpstreamPool pool = rig.pool(rig.refusing(), rig.unanswering(), origin.upstream());
    Wire client =
        start(TcpProxy.builder().backend(rig.own(Backend.builder().dialer(impatient).build(pool))));
    inBackground(() -> client.send(noise(500_000)).halfClose());
    assertThat(origin.accept().rest()).isEqualTo(noise(500_000));
    rig.expectOutcomes(Outcome.FAILURE, Outcome.FAILURE);
  }

  @Test
  void withNowhereToGoTheClientIsReset() {
    assertThatThrownBy(() -> start(TcpProxy.builder().pool(rig.pool(rig.refusing()))).rest())
        .isInstanceOf(Wire.Cut.class);
  }

  @Test
  void silenceEndsTheRelay() {
    Wire client =
        start(TcpProxy.builder().pool(rig.pool(origin.upstream())).tunnelTimeout(ofMillis(100)));
    assertThat(client.rest()).isEmpty();
    assertThat(origin.accept().rest()).isEmpty();
  }

  @Test
  void aClientWaitsForASlotAndGetsAConnectionOfItsOwn() {
    Wire first =
        start(TcpProxy.builder().pool(rig.pool(pool -> pool.maxInFlight(1), origin.upstream())));
    Wire far = farEnd(first);
    rig.connect(port).send("second");
    first.close();
    assertThat(far.rest()).isEmpty();
    far.close();
    assertThat(origin.accept().read(6)).isEqualTo("second");
  }

  @Test
  void aGreetingOnAWarmConnectionReachesItsClient() {
    rig.keepToOneLoop(); // a warm connection serves only the clients of its own loop
    Backend backend =
        rig.own(
            Backend.builder()
                .warmConnections(1)
                .eventLoops(rig.group())
                .build(rig.pool(origin.upstream())));
    MeterRegistry registry = new SimpleMeterRegistry();
    BackendMetrics.of(backend).bindTo(registry);
    origin.accept().send("220 ready\r\n");
    // The origin can accept before the proxy has seen its connect succeed.
    Waits.eventually(
        () ->
            assertThat(registry.get("evenkeel.upstream.connections.open").gauge().value()).isOne());
    assertThat(start(TcpProxy.builder().backend(backend)).line()).isEqualTo("220 ready");
    assertThat(origin.accept()).as("the replacement").isNotNull();
  }

  @Test
  void shutdownRefusesNewClientsAndGivesOpenOnesTheGrace() {
    Wire client = start();
    Wire far = farEnd(client);
    CompletionStage<Void> done = proxy.shutdown(Duration.ZERO, ofHours(1));
    assertThatThrownBy(() -> rig.connect(port).read(1)).isInstanceOf(Wire.Cut.class);
    far.send("!");
    assertThat(client.read(1)).isEqualTo("!");
    assertThat(done).isNotDone();

    get(proxy.shutdown(Duration.ZERO, ofMillis(10)));
    assertThat(client.endsInReset()).isTrue();
    assertThat(done).succeedsWithin(PATIENCE);
    assertThat(rig.group().isShuttingDown()).isFalse();
  }

  @Test
  void aHashKeyThatThrowsEndsTheConnectionThoughItWaitedForAHeader() {
    Wire client =
        start(
            TcpProxy.builder()
                .pool(rig.pool(origin.upstream()))
                .ingress(Ingress.builder().proxyProtocolFrom(List.of("127.0.0.1")).build())
                .hashKey(
                    channel -> {
                      throw new IllegalStateException("on purpose");
                    }));
    client.send("PROXY UNKNOWN\r\n");
    assertThatThrownBy(() -> client.read(1)).isInstanceOf(Wire.Cut.class);
    assertThat(origin.connections).isEmpty();
  }

  @Test
  void aLeaseCountsFromThePickThoughTheConnectHangs() {
    UpstreamPool pool = rig.pool(rig.unanswering());
    Dialer patient = Dialer.builder().connectTimeout(ofHours(1)).build();
    Wire client =
        start(TcpProxy.builder().backend(rig.own(Backend.builder().dialer(patient).build(pool))));
    Waits.eventually(() -> assertThat(pool.members().get(0).inFlight()).isOne());
    client.reset();
    rig.expectOutcomes(Outcome.CANCELLED);
  }

  @Test
  void attemptsAreBounded() {
    Wire client =
        start(
            TcpProxy.builder()
                .pool(rig.pool(rig.refusing(), rig.refusing(), rig.refusing(), origin.upstream())));
    assertThat(client.endsInReset()).isTrue();
    rig.expectOutcomes(Outcome.FAILURE, Outcome.FAILURE, Outcome.FAILURE);
    assertThat(origin.connections).isEmpty();
  }

  @Test
  void aRelayOutlivesAReloadAndTheNextClientFollowsIt() {
    Wire client = start();
    Wire far = farEnd(client);
    Origin next = rig.origin().answering("next");
    proxy.reconfigure(TcpProxy.builder().pool(rig.pool(next.upstream())));
    assertThat(rig.connect(port).ask("GET /").body).isEqualTo("next");
    far.send("!");
    assertThat(client.read(1)).isEqualTo("!");
  }

  @Test
  void closingOneProxyHarmsNoOtherOnItsLoopAndBackend() {
    rig.keepToOneLoop();
    TcpProxy.Builder shared =
        TcpProxy.builder().backend(rig.own(Backend.of(rig.pool(origin.upstream()))));
    Wire kept = start(shared);
    Wire far = farEnd(kept);
    Wire cut = start(shared);
    farEnd(cut);
    proxy.close();
    assertThat(cut.endsInReset()).isTrue();
    far.send("!");
    assertThat(kept.read(1)).isEqualTo("!");
  }

  @Test
  void cuttingARelayWithUnsentBytesBlamesNobody() {
    Wire client = start();
    origin.accept();
    new Flood(client).expectHeldBack();
    proxy.close();
    rig.expectOutcomes(Outcome.CANCELLED);
  }
}
