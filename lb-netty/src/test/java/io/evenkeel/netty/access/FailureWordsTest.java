package io.evenkeel.netty.access;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.request;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.connection.Internals;
import io.evenkeel.netty.connection.RetryPolicy;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.http.Route;
import io.evenkeel.netty.http.filter.Filters;
import io.evenkeel.netty.http.filter.Limiter;
import io.evenkeel.netty.internal.dial.SocketDialer;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.memory.MemoryBudget;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Pki;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import io.evenkeel.netty.tls.ClientTls;
import io.netty.channel.Channel;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http2.Http2Error;
import java.io.IOException;
import java.net.NoRouteToHostException;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Provokes each {@code failure} word that the manual lists, through a real proxy. */
class FailureWordsTest {
  private static final Path MANUAL = Path.of("../docs/observability.md");
  private static final Duration SHORT = ofMillis(50);

  @RegisterExtension final Rig rig = new Rig();
  private final Origin origin = rig.origin();
  private final List<Access> heard = new CopyOnWriteArrayList<>();
  private final HttpProxy.Builder settings = HttpProxy.builder().accessListener(heard::add);
  private final Dialer.Builder dialer = Dialer.builder().connectTimeout(Waits.PATIENCE);
  private final Backend.Builder backend =
      Backend.builder().retry(RetryPolicy.builder().attempts(1).build());
  @TempDir Path folder;
  private int port;

  static List<String> listedWords() throws IOException {
    return Files.readAllLines(MANUAL).stream()
        .dropWhile(line -> !line.equals("| Cause | `failure` |"))
        .skip(1)
        .takeWhile(line -> line.startsWith("|"))
        .flatMap(line -> Pattern.compile("`(\\w+)`").matcher(line).results())
        .map(found -> found.group(1))
        .toList();
  }

  @Test
  void theManualListsEveryWordOnce() throws IOException {
    assertThat(listedWords())
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(ProxyError.values()).map(ProxyError::word).toList());
  }

  @ParameterizedTest
  @MethodSource("listedWords")
  void theAccessListenerHears(String word) throws Exception {
    provoke(word);
    eventually(
        () ->
            assertThat(heard.stream().flatMap(access -> access.failure().stream()))
                .containsOnly(word));
  }

  private void provoke(String word) throws Exception {
    switch (word) {
      // The request.
      case "bad_request" -> start().send(head("GET / HTTP/1.1"));
      case "no_route" -> {
        settings.route(Route.builder().pathPrefix("/only").to(rig.pool(origin.upstream())));
        listen().send(request("GET /other"));
      }
      case "request_timeout" -> {
        settings.idleTimeout(ofMillis(500));
        start().send(request("PUT /", "Content-Length: 2") + "a");
      }
      case "body_too_large" -> {
        settings.filter(Filters.maxBodySize(1));
        start().send(request("PUT /", "Content-Length: 2"));
      }
      case "target_too_long" -> start().send(request("GET /" + "a".repeat(20_000)));
      case "fields_too_large" -> start().send(request("GET /", "X-Big: " + "a".repeat(70_000)));
      case "rate_limited" -> {
        origin.answering("a");
        settings.filter(Filters.limit(Limiter.rate(1, ofHours(1))));
        start().send(request("GET /") + request("GET /"));
      }
      case "unauthorized" -> refusedWith(401);
      case "forbidden" -> refusedWith(403);
      case "refused" -> refusedWith(422);
      case "filter_failed" -> refusedWith(503);
      case "response_too_large" -> {
        origin.answering("long");
        settings.filter(exchange -> exchange.readResponseBody(1, any -> true, (head, body) -> {}));
        requestFrom(origin.upstream());
      }
      case "loop" -> start().send(request("GET /", "CDN-Loop: " + "evenkeel, ".repeat(10)));
      case "not_implemented" -> start().send(request("CONNECT app.test:443"));
      case "version_not_supported" -> start().send(head("GET / HTTP/3.0", "Host: app.test"));

      // The pool.
      case "no_upstream" -> start(rig.pool()).send(request("GET /"));
      case "overload" -> {
        arrivalFrom(start(rig.pool(it -> it.maxInFlight(1).queueSize(0), origin.upstream())));
        rig.connect(port).send(request("GET /"));
      }
      case "evicted" -> {
        UpstreamPool pool = rig.pool(origin.upstream());
        arrivalFrom(start(pool));
        pool.drain(origin.upstream(), SHORT, rig.group());
      }

      // Connecting.
      case "name_not_resolved" -> {
        dialer.resolver(name -> CompletableFuture.failedStage(new UnknownHostException(name)));
        requestFrom(Upstream.of("nowhere.test", 80));
      }
      case "connect_refused" -> requestFrom(rig.refusing());
      case "unroutable" -> {
        Internals.over(dialer, FailureWordsTest::socketWithoutARoute);
        requestFrom(origin.upstream());
      }
      case "connect_timeout" -> {
        dialer.connectTimeout(SHORT);
        requestFrom(rig.unanswering());
      }
      case "tls_untrusted" -> {
        Pki strangers = new Pki(folder.resolve("theirs"));
        dialer.tls(ClientTls.builder().ca(new Pki(folder.resolve("ours")).ca).build());
        requestFrom(
            rig.own(strangers.origin(strangers.issue("127.0.0.1"), false))
                .answering("a")
                .upstream());
      }
      case "tls_failed" -> {
        dialer.tls(ClientTls.builder().verify(false).build());
        requestFrom(origin.upstream());
        origin.accept().send(Wire.ok("not TLS"));
      }

      // The upstream.
      case "not_processed" -> resetByHttp2Upstream(Http2Error.REFUSED_STREAM);
      case "stream_cancelled" -> resetByHttp2Upstream(Http2Error.CANCEL);
      case "connection_lost" -> arrivalFrom(start()).close();
      case "response_incomplete" ->
          arrivalFrom(start()).send(head("HTTP/1.1 200 OK", "Content-Length: 9") + "half").close();
      case "response_malformed" -> arrivalFrom(start()).send(head("SSH-2.0"));
      case "upgrade_failed" -> {
        dialer.http2(true);
        start().send(request("GET /", "Connection: Upgrade", "Upgrade: websocket"));
        origin.accept().send(H2Wire.frame(H2Wire.SETTINGS, 0, 0, ""));
      }
      case "response_timeout" -> {
        backend.responseTimeout(SHORT);
        requestFrom(origin.upstream());
      }

      // The proxy.
      case "filter_timeout" -> {
        settings
            .filterTimeout(SHORT)
            .filter(exchange -> exchange.waitFor(new CompletableFuture<>(), never -> {}));
        requestFrom(origin.upstream());
      }
      case "out_of_sockets" -> {
        // This is what Netty's channels throw when the process has no descriptor left.
        Internals.over(
            dialer,
            loop -> {
              throw new ChannelException(new SocketException("Too many open files"));
            });
        requestFrom(origin.upstream());
      }
      case "out_of_memory" -> {
        // The upstream never answers, so the proxy holds each head, and together they do not fit.
        settings.memoryBudget(MemoryBudget.of(1 << 20));
        start();
        for (int client = 0; client < 20; client++) {
          rig.connect(port).send(request("GET /", "X-Big: " + "a".repeat(60_000)));
        }
      }
      case "internal" -> {
        settings.filter(
            exchange -> {
              throw new IllegalStateException("expected by the test");
            });
        requestFrom(origin.upstream());
      }

      // Others.
      case "deadline_passed" ->
          start().send(request("POST /", "Content-Type: application/grpc", "grpc-timeout: 50m"));
      case "idle_timeout" -> {
        String upgrade = "Connection: Upgrade\r\nUpgrade: websocket";
        settings.tunnelTimeout(SHORT);
        start().send(request("GET /", upgrade));
        Wire far = origin.accept();
        far.readHead();
        far.send(head("HTTP/1.1 101 Switching", upgrade));
      }
      case "cancelled" -> {
        Wire client = start();
        arrivalFrom(client);
        client.reset();
      }
      default -> fail("The manual lists %s, but this test has no way to provoke it", word);
    }
  }

  private void refusedWith(int status) {
    settings.filter(exchange -> exchange.refuse(HttpResponseStatus.valueOf(status), ""));
    requestFrom(origin.upstream());
  }

  private Wire listen() {
    port = rig.serve(rig.own(settings.build()).initializer());
    return rig.connect(port);
  }

  private Wire start(UpstreamPool pool) {
    settings.backend(rig.own(backend.dialer(dialer.build()).build(pool)));
    return listen();
  }

  private Wire start() {
    return start(rig.pool(origin.upstream()));
  }

  private void requestFrom(Upstream upstream) {
    start(rig.pool(upstream)).send(request("GET /"));
  }

  /** Sends a request, and returns the upstream's end once the head has reached it. */
  private Wire arrivalFrom(Wire client) {
    client.send(request("GET /"));
    Wire far = origin.accept();
    far.readHead();
    return far;
  }

  private void resetByHttp2Upstream(Http2Error error) {
    dialer.http2(true);
    requestFrom(origin.upstream());
    H2Wire far = H2Wire.server(origin.accept());
    far.reset(far.next(H2Wire.HEADERS).stream(), error);
  }

  /** Loopback always has a route, so this socket fails its connect as the kernel would. */
  private static Channel socketWithoutARoute(EventLoop loop) {
    Channel socket = SocketDialer.newTcpSocket(loop);
    socket
        .pipeline()
        .addLast(
            new ChannelOutboundHandlerAdapter() {
              @Override
              public void connect(
                  ChannelHandlerContext ctx,
                  SocketAddress remote,
                  SocketAddress local,
                  ChannelPromise done) {
                done.setFailure(new NoRouteToHostException("No route to host"));
              }
            });
    return socket;
  }
}
