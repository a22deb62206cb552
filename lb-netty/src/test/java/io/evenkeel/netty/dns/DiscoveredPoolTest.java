package io.evenkeel.netty.dns;

import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Pki;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.tls.ClientTls;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class DiscoveredPoolTest extends DnsFixture {
  /** A loop that tells whether it has a timer or a socket. */
  private static final class Loop extends SingleThreadIoEventLoop implements AutoCloseable {
    Loop() {
      super(null, new DefaultThreadFactory("test-loop"), NioIoHandler.newFactory());
    }

    boolean isBusy() throws Exception {
      return submit(() -> nextScheduledTaskNano() >= 0 || getNumOfRegisteredChannels() > 0).get();
    }

    @Override
    public void close() {
      shutdownGracefully(0, 5, SECONDS).syncUninterruptibly();
    }
  }

  private UpstreamPool pool(DnsDiscovery.Builder dns, EventLoopGroup group) {
    return rig.own(UpstreamPool.builder("app").discovery(dns.build(group)).build());
  }

  @Test
  void aPoolFollowsTheRecordsByItself() throws IOException {
    server.holds("app.test 0 A 127.0.0.1");
    UpstreamPool pool =
        pool(addresses("app.test:80").ttlBounds(ofMillis(10), ofMillis(10)), rig.group());
    Waits.get(pool.ready());
    assertThat(pool.members()).hasSize(1);
    server.holds(manyAddresses(3));
    Waits.eventually(() -> assertThat(pool.members()).hasSize(3));
  }

  @Test
  void tlsVerifiesTheNameAndNotTheAddress() throws Exception {
    Pki pki = new Pki(folder.resolve("pki"));
    Origin origin = rig.own(pki.origin(pki.issue("app.test"), false)).answering("hello");
    server.holds("app.test 60 A 127.0.0.1", "other.test 60 A 127.0.0.1");
    assertThat(statusOverTls("app.test:" + origin.port(), pki)).isEqualTo(200);
    assertThat(statusOverTls("other.test:" + origin.port(), pki)).isEqualTo(502);
  }

  private int statusOverTls(String authority, Pki pki) {
    UpstreamPool pool = pool(addresses(authority), rig.group());
    Waits.get(pool.ready());
    Dialer dialer =
        Dialer.builder()
            .connectTimeout(Waits.PATIENCE)
            .tls(ClientTls.builder().ca(pki.ca).build())
            .build();
    Backend backend = rig.own(Backend.builder().dialer(dialer).build(pool));
    return rig.connect(rig.serve(HttpProxy.builder().backend(backend).build().initializer()))
        .ask("GET /")
        .status();
  }

  @Test
  void closingBetweenLookupsLeavesNothing() throws Exception {
    Loop loop = rig.own(new Loop());
    server.holds("app.test 300 A 127.0.0.1");
    UpstreamPool pool = pool(addresses("app.test:80"), loop);
    Waits.get(pool.ready());
    expectNothingLeft(pool, loop);
  }

  @Test
  void closingDuringALookupLeavesNothing() throws Exception {
    Loop loop = rig.own(new Loop());
    server.faults.put("A app.test", NameServer.SILENCE);
    UpstreamPool pool = pool(addresses("app.test:80"), loop);
    Waits.eventually(() -> assertThat(server.questions).contains("A app.test"));
    expectNothingLeft(pool, loop);
  }

  @Test
  void closingDuringALookupOverTcpLeavesNothing() throws Exception {
    Loop loop = rig.own(new Loop());
    server.holds(manyAddresses(200));
    server.tcpManner = NameServer.Tcp.HANGS;
    UpstreamPool pool = pool(addresses("app.test:80"), loop);
    Waits.eventually(() -> assertThat(server.connections).hasSize(1));
    expectNothingLeft(pool, loop);
    assertThat(server.connections.get(0).getInputStream().read()).isEqualTo(-1);
  }

  private static void expectNothingLeft(UpstreamPool pool, Loop loop) throws Exception {
    assertThat(loop.isBusy()).isTrue();
    pool.close();
    Waits.eventually(() -> assertThat(loop.isBusy()).isFalse());
  }
}
