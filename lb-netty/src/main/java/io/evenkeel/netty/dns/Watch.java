package io.evenkeel.netty.dns;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.evenkeel.core.discovery.Discovery;
import io.evenkeel.core.internal.Text;
import io.evenkeel.core.upstream.Upstream;
import io.netty.channel.EventLoop;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one pool's members up to date, by rounds of lookups with a pause between them. Confined to
 * one event loop.
 */
final class Watch {
  /** Times the wait between rounds. */
  @FunctionalInterface
  interface Pause {
    Future<?> start(EventLoop loop, Duration length, Runnable then);
  }

  private static final Duration LONGEST_RETRY = Duration.ofSeconds(10);

  private final EventLoop loop;
  private final DnsSettings settings;
  private final Source source;
  private final Discovery.Feed feed;

  /** Reads files off the event loop. Its one thread exists only while there are files to read. */
  private final ExecutorService fileReader =
      new ThreadPoolExecutor(
          0,
          1,
          100,
          MILLISECONDS,
          new LinkedBlockingQueue<>(),
          new DefaultThreadFactory("evenkeel-dns-files", true));

  private final Set<String> trimmedQuestions = new HashSet<>();
  private final Absence ofAllMembers = new Absence();
  private List<Upstream> published = List.of();
  private @Nullable DnsClient client;
  private @Nullable Future<?> timer;

  /** The delay before the next retry. Zero unless the last round had a problem. */
  private Duration retry = Duration.ZERO;

  private boolean closed;

  Watch(EventLoop loop, DnsSettings settings, Source source, Discovery.Feed feed) {
    this.loop = loop;
    this.settings = settings;
    this.source = source;
    this.feed = feed;
  }

  /** Starts the first round. May be called on any thread. */
  void start() {
    feed.onClose(() -> onLoop(this::close));
    loop.execute(this::beginRound);
  }

  private void beginRound() {
    if (!closed) {
      CompletableFuture.supplyAsync(() -> Environment.read(settings), fileReader)
          .whenComplete((environment, failure) -> onLoop(() -> lookUp(environment, failure)));
    }
  }

  private void lookUp(@Nullable Environment environment, @Nullable Throwable unreadable) {
    if (closed) {
      return;
    }
    if (environment == null) {
      endRound(null, Text.of(requireNonNull(unreadable)), settings.maxTtl());
      return;
    }
    client = new DnsClient(loop, settings, environment.queryIds());
    NameServers servers = new NameServers(client, environment.conf().servers(), trimmedQuestions);
    Round round = new Round(environment, servers, settings);
    completedFuture(round)
        .thenCompose(source::refresh)
        .whenComplete(
            (members, failure) ->
                endRound(
                    failure == null && isBelieved(members, round) ? members : null,
                    failure == null ? round.problem().orElse(null) : Text.of(failure),
                    round.ttl()));
  }

  /**
   * Whether the round's members may replace the pool's. SRV records can lead to no address though
   * no known record has gone, when they name only "." or unknown targets. That too must hold.
   */
  private boolean isBelieved(List<Upstream> members, Round round) {
    if (members.isEmpty() && !round.droppedRecords() && !round.sawOutage()) {
      return !published.isEmpty() && ofAllMembers.confirm(round);
    }
    ofAllMembers.reset();
    return !members.isEmpty() || round.droppedRecords();
  }

  /** Passes on the round's result. Null members leave the pool's as they are. */
  private void endRound(@Nullable List<Upstream> members, @Nullable String problem, Duration ttl) {
    closeClient();
    if (closed) {
      return;
    }
    boolean recovered = problem == null && !retry.isZero();
    retry =
        problem == null ? Duration.ZERO : bounded(shorter(retry.multipliedBy(2), LONGEST_RETRY));
    try {
      if (members != null && (recovered || !isPublished(members))) {
        feed.update(members);
        published = members;
      }
      if (problem != null) {
        feed.failed(problem);
      }
    } catch (RuntimeException refused) { // the pool's strategy threw
      feed.failed(Text.of(refused));
    } finally {
      timer =
          settings
              .pause()
              .start(loop, bounded(problem == null ? ttl : shorter(ttl, retry)), this::beginRound);
    }
  }

  private boolean isPublished(List<Upstream> members) {
    // Upstream.equals ignores weights and labels, so those are compared here.
    return members.equals(published)
        && IntStream.range(0, members.size())
            .allMatch(
                at ->
                    members.get(at).weight() == published.get(at).weight()
                        && members.get(at).labels().equals(published.get(at).labels()));
  }

  private Duration bounded(Duration wait) {
    return wait.compareTo(settings.minTtl()) < 0
        ? settings.minTtl()
        : shorter(wait, settings.maxTtl());
  }

  private static Duration shorter(Duration one, Duration other) {
    return one.compareTo(other) < 0 ? one : other;
  }

  private void close() {
    closed = true;
    fileReader.shutdown();
    closeClient();
    if (timer != null) {
      timer.cancel(false);
    }
  }

  private void closeClient() {
    if (client != null) {
      client.close();
      client = null;
    }
  }

  private void onLoop(Runnable task) {
    try {
      loop.execute(task);
    } catch (RejectedExecutionException loopEnded) {
      // The loop has ended, and its sockets and timers with it.
    }
  }
}
