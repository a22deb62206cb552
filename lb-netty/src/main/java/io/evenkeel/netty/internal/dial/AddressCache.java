package io.evenkeel.netty.internal.dial;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.internal.Text;
import io.evenkeel.netty.dns.NameResolver;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Caches the last good addresses of each host name in use, and renews them in the background so
 * that no request waits. Thread-safe.
 */
public final class AddressCache {
  private static final Logger LOG = LoggerFactory.getLogger(AddressCache.class);
  private static final long RENEW_AFTER = SECONDS.toNanos(5);
  private static final long ABANDON_LOOKUP_AFTER = SECONDS.toNanos(60);
  private static final long FORGET_AFTER = TimeUnit.HOURS.toNanos(1);

  private final NameResolver resolver;
  private final LongSupplier clock;
  private final Map<String, Name> names = new ConcurrentHashMap<>();
  private volatile long lastSweep;

  public AddressCache(NameResolver resolver, LongSupplier clock) {
    this.resolver = resolver;
    this.clock = clock;
    this.lastSweep = clock.getAsLong();
  }

  /**
   * Returns the name's addresses. The stage is already complete if the name has ever resolved, and
   * fails with {@link UnknownHostException} if the lookup does.
   */
  public CompletionStage<List<InetAddress>> addresses(String host) {
    Name name = name(host);
    List<InetAddress> known = name.current();
    return known.isEmpty() ? name.lookUp() : completedFuture(known);
  }

  /** Whether the name now resolves only to other addresses than this one. */
  public boolean hasLeft(String host, InetAddress address) {
    List<InetAddress> known = name(host).current();
    return !known.isEmpty() && !known.contains(address);
  }

  private Name name(String host) {
    Name name = names.get(host);
    if (name != null) {
      return name;
    }
    // Only a new name makes the map grow, so unused names are removed here.
    long now = clock.getAsLong();
    if (now - lastSweep > FORGET_AFTER) {
      lastSweep = now;
      names.values().removeIf(old -> now - old.lookedUpAt > FORGET_AFTER);
    }
    return names.computeIfAbsent(host, Name::new);
  }

  private final class Name {
    private final String host;
    private volatile List<InetAddress> addresses = List.of();
    private volatile long lookedUpAt = clock.getAsLong();
    private @Nullable CompletableFuture<List<InetAddress>> lookup;

    Name(String host) {
      this.host = host;
    }

    List<InetAddress> current() {
      if (!addresses.isEmpty() && clock.getAsLong() - lookedUpAt >= RENEW_AFTER) {
        lookUp();
      }
      return addresses;
    }

    synchronized CompletionStage<List<InetAddress>> lookUp() {
      long now = clock.getAsLong();
      if (lookup == null || lookup.isDone() || now - lookedUpAt > ABANDON_LOOKUP_AFTER) {
        lookedUpAt = now;
        lookup = completedFuture(host).thenCompose(resolver::resolve).handle(this::learn);
      }
      return lookup;
    }

    private List<InetAddress> learn(
        @Nullable List<InetAddress> found, @Nullable Throwable failure) {
      if (found != null && !found.isEmpty()) {
        addresses = List.copyOf(found);
        return addresses;
      }
      String cause = failure == null ? "it has no address" : Text.of(failure);
      LOG.debug("Cannot resolve {}: {}", host, cause);
      throw new CompletionException(
          new UnknownHostException("cannot resolve " + host + ": " + cause));
    }
  }
}
