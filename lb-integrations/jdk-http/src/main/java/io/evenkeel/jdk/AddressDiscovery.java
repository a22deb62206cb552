package io.evenkeel.jdk;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.discovery.Discovery;
import io.evenkeel.core.internal.LookupFailure;
import io.evenkeel.core.upstream.Upstream;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Makes each address of a host name a member, by the JDK's own resolver.
 *
 * <pre>{@code
 * UpstreamPool.builder("orders").discovery(AddressDiscovery.of("orders.internal", 8080)).build();
 * }</pre>
 *
 * <p>It looks the name up every 5 s on a daemon thread, though the JDK caches an answer for 30 s by
 * default. An outage keeps the members. They go once lookups have said for 30 s that the name does
 * not exist. Thread-safe.
 */
public final class AddressDiscovery implements Discovery {
  /** Finds a name's addresses, and may block. */
  interface Resolver {
    InetAddress[] resolve(String host) throws UnknownHostException;
  }

  /** So many lookups in a row that find no name make 30 s. */
  private static final int DENIALS_TO_DROP = 7;

  private final String host;
  private final int port;
  private final Resolver resolver;
  private final Executor later;

  AddressDiscovery(String host, int port, Resolver resolver, Executor later) {
    Upstream.of(host, port);
    this.host = host;
    this.port = port;
    this.resolver = resolver;
    this.later = later;
  }

  /** Looks nothing up until a pool starts it. */
  public static AddressDiscovery of(String host, int port) {
    return new AddressDiscovery(
        host,
        port,
        InetAddress::getAllByName,
        CompletableFuture.delayedExecutor(5, SECONDS, Threads.BLOCKING));
  }

  @Override
  public void start(Feed feed) {
    Watch watch = new Watch(feed);
    feed.onClose(() -> watch.closed = true);
    Threads.BLOCKING.execute(watch);
  }

  /** One pool's lookups, each of which schedules the next. */
  private final class Watch implements Runnable {
    private final Feed feed;
    private volatile boolean closed;
    private int denials;

    Watch(Feed feed) {
      this.feed = feed;
    }

    @Override
    public void run() {
      if (closed) {
        return;
      }
      try {
        feed.update(members(resolver.resolve(host)));
        denials = 0;
      } catch (UnknownHostException | RuntimeException failure) {
        onFailure(failure);
      }
      later.execute(this);
    }

    private void onFailure(Exception failure) {
      denials =
          switch (LookupFailure.of(host, failure)) {
            case NO_SUCH_NAME -> denials + 1;
            case REPEATED -> denials == 0 ? 0 : denials + 1;
            case OUTAGE -> 0;
          };
      if (denials >= DENIALS_TO_DROP) {
        feed.update(List.of());
      }
      feed.failed("cannot look up " + host + ": " + failure.getMessage());
    }
  }

  private List<Upstream> members(InetAddress[] addresses) {
    return Arrays.stream(addresses)
        .map(
            address ->
                Upstream.of(address.getHostAddress(), port).withLabel(Upstream.HOST_NAME, host))
        .toList();
  }
}
