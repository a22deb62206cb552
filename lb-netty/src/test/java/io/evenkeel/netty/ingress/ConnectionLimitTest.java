package io.evenkeel.netty.ingress;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.http.Route;
import io.evenkeel.netty.http.filter.Filters;
import io.evenkeel.netty.internal.channel.SharedFailureLog;
import io.evenkeel.netty.memory.MemoryBudget;
import io.evenkeel.netty.tcp.TcpProxy;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.testing.Wire;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ConnectionLimitTest {
  @RegisterExtension final Rig rig = new Rig();
  private final Origin origin = rig.origin();
  private final AtomicInteger ended = new AtomicInteger();
  private final HttpProxy.Builder settings = HttpProxy.builder();

  private int serve() {
    rig.group(2);
    // The count goes up in a later task, and so after the connection has become idle.
    settings.filter(
        exchange ->
            exchange.onEnd(() -> exchange.channel().eventLoop().execute(ended::incrementAndGet)));
    settings.route(Route.builder().pathPrefix("/slow").to(rig.pool(origin.upstream())));
    settings.route(Route.builder().filter(Filters.respond(200, "text/plain", "hi")).build());
    return rig.serve(rig.own(settings.build()).initializer());
  }

  private int serve(int limit) {
    settings.ingress(Ingress.builder().maxConnections(limit).build());
    return serve();
  }

  private Wire use(Wire client) {
    int before = ended.get();
    assertThat(client.ask("GET /").body).isEqualTo("hi");
    Waits.eventually(() -> assertThat(ended).hasValue(before + 1));
    return client;
  }

  private void assertRefused(int port) {
    assertThatThrownBy(() -> rig.connect(port).ask("GET /")).isInstanceOf(Wire.Cut.class);
  }

  @Test
  void anIdleClientMakesRoomAndABusyOneDoesNot() {
    int port = serve(2);
    Wire busy = use(rig.connect(port)).send(Wire.request("GET /slow"));
    Wire far = origin.accept();
    Wire idle = use(rig.connect(port));

    rig.connect(port).send(Wire.request("GET /slow"));
    origin.accept();
    assertThat(idle.rest()).isEmpty();
    assertRefused(port);
    far.readHead();
    far.send(Wire.ok("done"));
    assertThat(busy.message().body).isEqualTo("done");
  }

  @Test
  void refusalsAreLoggedButNotEachOfThem() {
    SharedFailureLog.clear();
    int port = serve(1);
    rig.connect(port).send(Wire.request("GET /slow"));
    origin.accept();
    PrintStream console = System.err;
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    System.setErr(new PrintStream(log, true, UTF_8));
    try {
      assertRefused(port);
      assertRefused(port);
    } finally {
      System.setErr(console);
    }
    assertThat(log.toString(UTF_8)).containsOnlyOnce("that max-connections allows are busy");
  }

  @Test
  void aClientThatKeepsAskingOutlastsOneThatDoesNot() {
    int port = serve(3);
    Wire first = use(rig.connect(port));
    Wire regular = use(rig.connect(port));
    Wire third = use(rig.connect(port));
    use(rig.connect(port));
    assertThat(first.rest()).isEmpty();
    use(regular);
    use(rig.connect(port));
    assertThat(third.rest()).isEmpty();
    use(regular);
  }

  @Test
  void anIdleHttp2ClientIsToldToGoAway() {
    int port = serve(1);
    H2Wire idle = H2Wire.client(rig.connect(port)).roundTrip().roundTrip();
    use(rig.connect(port));
    assertThat(idle.next(H2Wire.GOAWAY).number(1)).isZero();
    assertThat(idle.wire.hasInput()).isFalse();
  }

  @Test
  void theDefaultFollowsTheBudgetAndIsSharedByItsProxies() {
    MemoryBudget budget = MemoryBudget.of(1 << 20);
    settings.memoryBudget(budget);
    int http = serve();
    int tcp =
        rig.serve(
            rig.own(
                    TcpProxy.builder()
                        .pool(rig.pool(origin.upstream()))
                        .memoryBudget(budget)
                        .build())
                .initializer());
    for (int count = 0; count < 128; count++) {
      rig.connect(tcp);
      origin.accept();
    }
    assertRefused(http);
    budget.resize(2 << 20);
    use(rig.connect(http));
  }
}
