package io.evenkeel.netty.ingress;

import static io.evenkeel.netty.testing.Wire.ok;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.tcp.TcpProxy;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Pki;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.netty.handler.codec.http2.Http2StreamFrameToHttpObjectCodec;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What holds for a proxy at the end of an application's own pipeline. */
class NewHandlerTest {
  private static final List<String> LOOPBACK = List.of("127.0.0.1");

  @RegisterExtension final Rig rig = new Rig();
  private final Origin origin =
      rig.origin().answering(request -> ok(request.get("x-forwarded-proto")));
  private final UpstreamPool pool = rig.pool(origin.upstream());

  static List<Ingress> closed() {
    return List.of(
        Ingress.builder().deny(LOOPBACK).build(),
        Ingress.builder().allow(List.of("192.0.2.1")).build());
  }

  private static void addStreams(ChannelPipeline pipeline, HttpProxy proxy) {
    pipeline.addLast(
        Http2FrameCodecBuilder.forServer().build(),
        new Http2MultiplexHandler(
            new ChannelInitializer<>() {
              @Override
              protected void initChannel(Channel stream) {
                stream
                    .pipeline()
                    .addLast(new Http2StreamFrameToHttpObjectCodec(true), proxy.newHandler());
              }
            }));
  }

  @ParameterizedTest
  @MethodSource("closed")
  void theAddressListsApply(Ingress closed) {
    HttpProxy http = rig.own(HttpProxy.builder().pool(pool).ingress(closed).build());
    TcpProxy tcp = rig.own(TcpProxy.builder().pool(pool).ingress(closed).build());
    List<Integer> ports =
        List.of(
            rig.host(pipeline -> pipeline.addLast(new HttpServerCodec(), http.newHandler())),
            rig.host(pipeline -> pipeline.addLast(tcp.newHandler())));
    for (int port : ports) {
      assertThatThrownBy(() -> rig.connect(port).ask("GET /")).isInstanceOf(Wire.Cut.class);
    }
    H2Wire streams = H2Wire.client(rig.connect(rig.host(pipeline -> addStreams(pipeline, http))));
    streams.request(1, true, "GET /").next(H2Wire.RESET);
    assertThat(origin.connections).isEmpty();

    Ingress open = Ingress.builder().allow(LOOPBACK).deny(List.of("192.0.2.1")).build();
    http.reconfigure(http.toBuilder().ingress(open));
    tcp.reconfigure(tcp.toBuilder().ingress(open));
    for (int port : ports) {
      assertThat(rig.connect(port).ask("GET /", "X-Forwarded-Proto: http").status()).isEqualTo(200);
    }
    assertThat(streams.request(3, true, "GET /").next(H2Wire.HEADERS).get(":status"))
        .isEqualTo("200");
  }

  @Test
  void aStreamHasItsConnectionsSchemeAndAddress(@TempDir Path folder) throws Exception {
    HttpProxy proxy = rig.own(HttpProxy.builder().pool(pool).build());
    Pki pki = new Pki(folder);
    Pki.Issued issued = pki.issue("app.test");
    SslContext tls = SslContextBuilder.forServer(issued.bundle().toKeyManagerFactory()).build();
    int secure =
        rig.host(
            pipeline ->
                addStreams(pipeline.addLast(tls.newHandler(pipeline.channel().alloc())), proxy));
    int plain = rig.host(pipeline -> addStreams(pipeline, proxy));

    assertThat(
            Stream.of(rig.own(pki.connect(secure, "app.test", null)), rig.connect(plain))
                .map(wire -> H2Wire.client(wire).request(1, true, "GET /"))
                .map(client -> client.skipTo(H2Wire.DATA).payload()))
        .containsExactly("https", "http");
    assertThat(origin.requests)
        .allSatisfy(
            seen -> {
              assertThat(seen.get("x-forwarded-for")).isEqualTo("127.0.0.1");
              assertThat(seen.fields).noneMatch(line -> line.startsWith("x-http2-"));
            });
  }
}
