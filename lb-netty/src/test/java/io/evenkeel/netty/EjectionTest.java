package io.evenkeel.netty;

import static io.evenkeel.netty.testing.Waits.eventually;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.tcp.TcpProxy;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Both proxies tell the pool enough to eject the right member. The pool's clock is virtual. */
class EjectionTest {

  @RegisterExtension final Rig rig = new Rig();
  private final AtomicLong clock = new AtomicLong();
  private final Origin first = rig.origin();
  private final Origin second = rig.origin();
  private final UpstreamPool pool =
      rig.pool(
          it ->
              it.balancer(Balancer.roundRobin()).clock(clock::get).random(new SplittableRandom(1)),
          first.upstream(),
          second.upstream());

  private int serve(boolean tcp) {
    return rig.serve(
        tcp
            ? rig.own(TcpProxy.builder().pool(pool).build()).initializer()
            : rig.own(HttpProxy.builder().pool(pool).build()).initializer());
  }

  private List<MemberState> states() {
    return pool.members().stream().map(Member::state).toList();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anUpstreamThatAcceptsAndHangsIsEjectedThoughClientsOnlyLeave(boolean tcp) {
    first.answering(request -> "");
    second.answering("well");
    int port = serve(tcp);
    for (int sent = 1; sent <= 30; sent++) {
      int hungBefore = first.requests.size();
      int total = sent;
      Wire client = rig.connect(port).send(Wire.request("GET /"));
      eventually(() -> assertThat(first.requests.size() + second.requests.size()).isEqualTo(total));
      if (first.requests.size() > hungBefore) {
        clock.addAndGet(ofMillis(500).toNanos());
      } else {
        assertThat(client.message().body).isEqualTo("well");
      }
      client.reset();
      eventually(() -> assertThat(pool.members()).allMatch(it -> it.inFlight() == 0));
    }
    assertThat(states()).containsExactly(MemberState.EJECTED, MemberState.AVAILABLE);
    assertThat(first.requests).hasSizeBetween(8, 15);
  }

  @Test
  void aRequestThatMakesEveryUpstreamHangUpEjectsNone() {
    for (Origin origin : List.of(first, second)) {
      origin.serving(
          far -> {
            far.readHead();
            far.close();
          });
    }
    int port = serve(false);
    for (int sent = 0; sent < 30; sent++) {
      assertThat(rig.connect(port).ask("POST /", "Content-Length: 0").status()).isEqualTo(502);
      assertThat(states()).containsOnly(MemberState.AVAILABLE);
    }
  }
}
