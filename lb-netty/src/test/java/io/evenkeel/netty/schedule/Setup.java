package io.evenkeel.netty.schedule;

import static java.time.Duration.ofSeconds;

import io.evenkeel.core.pool.Hedging;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.connection.Internals;
import io.evenkeel.netty.connection.RetryPolicy;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.tcp.TcpProxy;
import io.evenkeel.netty.testing.OutcomeRecorder;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** The proxy under test, with settings that are drawn afresh at each reload. */
final class Setup {
  static final Duration HEDGE_DELAY = Duration.ofMillis(5);
  static final String PLANNED = "a filter's planned failure";

  private static final List<Upstream> UPSTREAMS =
      List.of(Upstream.of("127.0.0.1:1"), Upstream.of("127.0.0.1:2"), Upstream.of("127.0.0.1:3"));

  final Set<Member> members = new LinkedHashSet<>();
  final List<Outcome> outcomes = new ArrayList<>();
  final UpstreamPool pool;

  /** What filters are waiting for. */
  final List<Runnable> awaited = new ArrayList<>();

  /** The highest limit on attempts that any retry policy of this run has had. */
  int mostAttempts;

  private final Run run;
  private final Dice dice;
  private final Plan plan;
  private final List<Backend> backends = new ArrayList<>();
  private final HttpProxy proxy;
  private final TcpProxy relay;
  private Dialer dialer;

  Setup(Run run) {
    this.run = run;
    dice = run.dice;
    plan = run.plan;
    UpstreamPool.Builder builder =
        UpstreamPool.builder("test")
            .scheduler(run.loop)
            .clock(run.loop.ticker()::nanoTime)
            .random(dice.random.split())
            .listener(event -> members.add(event.member()));
    pool = OutcomeRecorder.wrap(draw(builder).build(), outcomes::add);
    dialer = drawDialer();
    backends.add(drawBackend().build(pool));
    proxy = drawProxy().build();
    relay = plan.relays() ? drawRelay().build() : null;
  }

  void serve(Channel client) {
    switch (plan.entry) {
      case INITIALIZER -> client.pipeline().addLast(proxy.initializer());
      case RELAY -> client.pipeline().addLast(relay.initializer());
      case HANDLER -> client.pipeline().addLast(new HttpServerCodec(), proxy.newHandler());
      case HANDLER_BEHIND_AGGREGATOR ->
          client
              .pipeline()
              .addLast(
                  new HttpServerCodec(), new HttpObjectAggregator(1 << 20), proxy.newHandler());
    }
  }

  /** None of these may cost a request. */
  void reload() {
    run.note("the application", "reloads");
    run.saw("a reload");
    dialer = dice.oneIn(3) ? drawDialer() : dialer;
    switch (dice.between(0, 3)) {
      case 0 -> pool.reconfigure(draw(pool.toBuilder()));
      case 1 -> backend().reconfigure(drawBackend());
      case 2 -> reconfigureProxies();
      default -> {
        Backend old = backend();
        backends.add(drawBackend().build(pool));
        reconfigureProxies();
        old.close();
      }
    }
  }

  private void reconfigureProxies() {
    if (plan.relays()) {
      relay.reconfigure(drawRelay());
    } else {
      proxy.reconfigure(drawProxy());
    }
  }

  void evict() {

    switch (dice.between(0, 4)) {
      case 0 -> shutDown(Duration.ZERO);
      case 1 -> shutDown(Duration.ofDays(1));
      default -> {
        run.note("the application", "drains an upstream");
        pool.drain(dice.pick(UPSTREAMS), Duration.ofNanos(1), run.loop);
      }
    }
    run.loop.advance(1);
  }

  CompletionStage<Void> close() {
    backends.forEach(Backend::close);
    pool.close();
    return shutDown(Duration.ZERO);
  }

  private CompletionStage<Void> shutDown(Duration grace) {
    run.note("the application", "shuts down");
    return plan.relays()
        ? relay.shutdown(Duration.ZERO, grace)
        : proxy.shutdown(Duration.ZERO, grace);
  }

  private Backend backend() {
    return backends.get(backends.size() - 1);
  }

  private UpstreamPool.Builder draw(UpstreamPool.Builder builder) {
    int fewest = plan.hedges ? 2 : 1;
    int first = dice.between(0, 3 - fewest);
    return builder
        .upstreams(UPSTREAMS.subList(first, dice.between(first + fewest, 3)))
        .maxInFlight(plan.drips || plan.relays() ? 100 : dice.pick(List.of(1, 2, 100)))
        .queueSize(plan.owesAnswers() ? 100 : dice.pick(List.of(1, 100)))
        .hedging(Hedging.builder().after(HEDGE_DELAY).budget(plan.hedges ? 1 : 0).build())
        .queueTimeout(timeout());
  }

  private Dialer drawDialer() {
    boolean http2 =
        plan.upstreams == Plan.Upstreams.EITHER
            ? dice.oneIn(2)
            : plan.upstreams == Plan.Upstreams.HTTP_2;
    Dialer.Builder real = Dialer.builder().connectTimeout(timeout()).http2(http2);
    return Internals.over(real, loop -> run.newUpstreamSocket(http2)).build();
  }

  private Backend.Builder drawBackend() {
    int attempts = dice.pick(List.of(1, 2, 3, 3, 3));
    mostAttempts = Math.max(mostAttempts, attempts);
    RetryPolicy.Builder retry = RetryPolicy.builder().attempts(attempts).onTimeout(dice.oneIn(2));
    if (dice.oneIn(2)) {
      retry.statuses(status -> status == 503);
    }
    if (!plan.drips && dice.oneIn(4)) {
      retry.deadline(timeout().multipliedBy(2));
    }
    return Backend.builder()
        .dialer(dialer)
        .retry(retry.build())
        .responseTimeout(timeout())
        .idleTimeout(dice.oneIn(10) ? Duration.ZERO : timeout())
        .warmConnections(plan.warm ? dice.between(0, 2) : 0)
        .eventLoops(run.loop);
  }

  private HttpProxy.Builder drawProxy() {
    HttpProxy.Builder builder =
        HttpProxy.builder()
            .backend(backend())
            .memoryBudget(run.memory.budget)
            .answerHalfClosed(plan.answersHalfClosed)
            .requestHeadTimeout(timeout())
            .idleTimeout(timeout())
            .filterTimeout(timeout())
            .tunnelTimeout(timeout());
    if (plan.filtered) {
      builder.filter(this::filter);
    }
    if (plan.logged) {
      builder.accessListener(
          access -> access.target().ifPresent(path -> run.calls.get(path).onLogged(access)));
    }
    return builder;
  }

  private TcpProxy.Builder drawRelay() {
    return TcpProxy.builder()
        .backend(backend())
        .memoryBudget(run.memory.budget)
        .tunnelTimeout(timeout());
  }

  private Duration timeout() {
    return ofSeconds(dice.between(plan.creeps() ? 8 : 3, 20));
  }

  private void filter(Exchange exchange) {
    Call call = run.calls.get(exchange.target());
    call.timesFiltered++;
    exchange.onEnd(call::onExchangeEnd);
    switch (call.treatment) {
      case PASS -> {}
      case WAIT, FAIL_LATER -> {
        CompletableFuture<String> lookUp = new CompletableFuture<>();
        awaited.add(
            call.treatment == Call.Treatment.WAIT
                ? () -> lookUp.complete("")
                : () -> lookUp.completeExceptionally(new IllegalStateException(PLANNED)));
        exchange.waitFor(lookUp, found -> {});
      }
      case ANSWER ->
          exchange.respond(
              new DefaultFullHttpResponse(
                  HttpVersion.HTTP_1_1,
                  HttpResponseStatus.FORBIDDEN,
                  run.buffers.buffer().writeByte('!')));
      case THROW -> throw new IllegalStateException(PLANNED);
      case THROW_ON_RESPONSE ->
          exchange.onResponse(
              response -> {
                throw new IllegalStateException(PLANNED);
              });
      case LIMIT_BODY -> {
        exchange.limitBody(call.body.length() / 2);
        run.forfeitConnectionOf(call);
      }
    }
  }
}
