package io.evenkeel.netty.containers;

import static io.evenkeel.netty.testing.Waits.eventually;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.health.Ejection;
import io.evenkeel.core.health.HealthCheck;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.MemberState;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.health.HttpProbe;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.testcontainers.DockerClientFactory;

/**
 * Two nginx containers behind the proxy, one of which is stopped, paused or restarted under load.
 */
class NginxContainersTest {
  private static final String NO_DOCKER = "Skipped: the nginx container tests need Docker";

  @RegisterExtension final Rig rig = new Rig();
  private Nginx victim;
  private Member member;
  private Load load;

  @BeforeEach
  void start() throws IOException {
    if (!DockerClientFactory.instance().isDockerAvailable()) {
      // Maven's console counts skips, but does not give their reasons.
      System.err.println(NO_DOCKER);
      Assumptions.abort(NO_DOCKER);
    }
    victim = rig.own(new Nginx("victim"));
    Nginx steady = rig.own(new Nginx("steady"));
    HealthCheck probes =
        HealthCheck.builder()
            .interval(ofMillis(200))
            .timeout(ofSeconds(2))
            .fall(2)
            .build(HttpProbe.builder().build(rig.group()));
    UpstreamPool pool =
        rig.own(
            UpstreamPool.builder("nginx")
                .upstreams(List.of(victim.upstream(), steady.upstream()))
                .scheduler(rig.group())
                .healthCheck(probes)
                // A restart can be too quick for the probes to see, and then only a trial ends it.
                .ejection(Ejection.builder().duration(ofSeconds(1)).build())
                .build());
    Waits.get(pool.ready());
    member = pool.members().get(0);
    Backend backend = rig.own(Backend.builder().responseTimeout(ofSeconds(3)).build(pool));
    HttpProxy proxy = rig.own(HttpProxy.builder().backend(backend).build());
    rig.own(() -> eventually(() -> assertThat(pool.members()).allMatch(m -> m.inFlight() == 0)));
    load = rig.own(new Load(rig.serve(proxy.initializer())));
    load.awaitServedBy("victim", "steady");
  }

  @Test
  void aStoppedContainerCostsNoRequestAndServesAgainOnceStarted() {
    victim.stop();
    eventually(() -> assertThat(member.state()).isEqualTo(MemberState.UNHEALTHY));
    load.awaitServedBy("steady");
    victim.start();
    load.awaitServedBy("victim", "steady");
    assertThat(load.failures()).isEmpty();
  }

  @Test
  void aPausedContainerCostsOnlyTheRequestsSentBeforeItIsFoundOut() {
    victim.pause();
    eventually(() -> assertThat(member.state()).isEqualTo(MemberState.UNHEALTHY));
    eventually(() -> assertThat(member.inFlight()).isZero());
    load.awaitServedBy("steady");
    assertThat(load.failures())
        .containsOnly("status 504")
        .hasSizeLessThanOrEqualTo(2 * Load.CLIENTS);
    List<String> timedOut = load.failures();
    victim.unpause();
    load.awaitServedBy("victim", "steady");
    assertThat(load.failures()).isEqualTo(timedOut);
  }

  @Test
  void restartsCostNoRequest() {
    for (int round = 0; round < 2; round++) {
      victim.restart();
      load.awaitServedBy("victim", "steady");
    }
    assertThat(load.failures()).isEmpty();
  }
}
