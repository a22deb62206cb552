package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Wire.ok;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.access.Access;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.tcp.TcpProxy;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An upstream that leads back to the proxy. */
class LoopTest {
  @RegisterExtension final Rig rig = new Rig().onSeveralLoops();
  private final List<Access> heard = new CopyOnWriteArrayList<>();

  private static List<Upstream> at(int port) {
    return List.of(Upstream.of("127.0.0.1", port));
  }

  @Test
  void aRequestThatGoesRoundTwoProxiesEndsAfterTenPasses() {
    UpstreamPool back = rig.pool();
    int inner =
        rig.serve(HttpProxy.builder().pool(back).accessListener(heard::add).build().initializer());
    Backend overHttp2 =
        rig.own(
            Backend.builder()
                .dialer(Dialer.builder().http2(true).build())
                .build(rig.pool(at(inner).get(0))));
    int outer =
        rig.serve(
            HttpProxy.builder()
                .backend(overHttp2)
                .accessListener(heard::add)
                .build()
                .initializer());
    back.update(at(outer));

    Message answer = rig.connect(outer).ask("GET /");
    assertThat(answer.status()).isEqualTo(502);
    assertThat(answer.get("proxy-status")).contains("error=proxy_loop_detected");
    eventually(() -> assertThat(heard).hasSize(11));
  }

  @Test
  void aRouteMayLeadToItsOwnListenerOnPurpose() {
    UpstreamPool self = rig.pool();
    HttpProxy proxy =
        HttpProxy.builder()
            .route(
                Route.builder()
                    .pathPrefix("/old")
                    .filter(exchange -> exchange.setTarget("/new"))
                    .to(self))
            .pool(
                rig.pool(rig.origin().answering(request -> ok(request.get("cdn-loop"))).upstream()))
            .build();
    int port = rig.serve(proxy.initializer());
    self.update(at(port));
    assertThat(rig.connect(port).ask("GET /old", "CDN-Loop: edge").body)
        .isEqualTo("edge, evenkeel, evenkeel");
  }

  @Test
  void aRelayNeverConnectsToItsOwnListener() {
    UpstreamPool pool = rig.pool();
    int port =
        rig.serve(TcpProxy.builder().pool(pool).accessListener(heard::add).build().initializer());
    pool.update(at(port));
    try (Wire client = Wire.to(port)) {
      assertThat(client.endsInReset()).isTrue();
    } catch (Wire.Cut resetAtOnce) {
      assertThat(resetAtOnce).hasMessageContaining("reset");
    }
    eventually(
        () -> assertThat(heard).extracting(Access::failure).containsExactly(Optional.of("loop")));

    pool.update(List.of(at(port).get(0), rig.origin().answering("other").upstream()));
    assertThat(rig.connect(port).ask("GET /").body).isEqualTo("other");
  }
}
