package io.evenkeel.netty.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.netty.tcp.TcpProxy;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import io.netty.handler.codec.http.HttpServerCodec;
import java.lang.ref.WeakReference;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An open connection must not keep the configuration alive under which it began. */
class ReplacedSettingsTest {
  private static final String UPGRADE = "Connection: Upgrade\r\nUpgrade: websocket";

  @RegisterExtension final Rig rig = new Rig();
  private final Origin origin = rig.origin();
  private WeakReference<Object> old;

  /** Something that only the first configuration refers to. */
  private Object marker() {
    Object marker = new Object();
    old = new WeakReference<>(marker);
    return marker;
  }

  private HttpProxy firstHttpProxy(UpstreamPool pool) {
    Object marker = marker();
    return HttpProxy.builder()
        .route(Route.builder().when(marker::equals).build())
        .pool(pool)
        .build();
  }

  private TcpProxy firstTcpProxy(UpstreamPool pool) {
    Object marker = marker();
    return TcpProxy.builder().hashKey(channel -> marker.toString()).pool(pool).build();
  }

  private void expectCollected() {
    Waits.eventually(
        () -> {
          System.gc();
          assertThat(old.get()).isNull();
        });
  }

  private Wire arrival() {
    Wire far = origin.accept();
    far.readHead();
    return far;
  }

  @Test
  void noKindOfHttpConnectionDoes() {
    UpstreamPool pool = rig.pool(origin.upstream());
    HttpProxy proxy = rig.own(firstHttpProxy(pool));
    int port = rig.serve(proxy.initializer());
    int hostedPort =
        rig.host(pipeline -> pipeline.addLast(new HttpServerCodec(), proxy.newHandler()));
    for (int each : List.of(port, hostedPort)) {
      Wire idle = rig.connect(each).send(Wire.request("GET /"));
      arrival().send(Wire.ok("", "Connection: close"));
      idle.message();
      rig.connect(each).send(Wire.request("GET /long-poll"));
      arrival();
    }
    H2Wire.client(rig.connect(port)).request(1, true, "GET /long-poll");
    arrival();
    Wire tunnel = rig.connect(port).send(Wire.request("GET /", UPGRADE));
    Wire far = arrival().send(Wire.head("HTTP/1.1 101 Switching", UPGRADE));
    tunnel.readHead();

    proxy.reconfigure(HttpProxy.builder().pool(pool));
    expectCollected();
    far.send("open");
    assertThat(tunnel.read(4)).isEqualTo("open");
  }

  @Test
  void aTcpRelayDoesNot() {
    UpstreamPool pool = rig.pool(origin.upstream());
    TcpProxy proxy = rig.own(firstTcpProxy(pool));
    Wire client = rig.connect(rig.serve(proxy.initializer()));
    Wire far = origin.accept();

    proxy.reconfigure(TcpProxy.builder().pool(pool));
    expectCollected();
    far.send("open");
    assertThat(client.read(4)).isEqualTo("open");
  }
}
