package io.evenkeel.netty.internal.dial;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.internal.LookupFailure;
import io.evenkeel.core.internal.Text;
import io.evenkeel.netty.dns.NameResolver;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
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
 * that no request waits. They stay through an outage of DNS, but not once the name is gone.
 * Thread-safe.
 */
public final class AddressCache {
  private static final Logger LOG = LoggerFactory.getLogger(AddressCache.class);
  private static final long RENEW_AFTER = SECONDS.toNanos(5);
  private static final long DROP_AFTER = SECONDS.toNanos(30);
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
   * Returns the name's addresses. The stage is already complete if the name has addresses, and
   * fails with {@link UnknownHostException} if the lookup does.
   */
  public CompletionStage<List<InetAddress>> addresses(String host) {
    Name name = name(host);
    List<InetAddress> known = name.current();
    return known == null || known.isEmpty() ? name.lookUp() : completedFuture(known);
  }

  /** Whether the name now resolves only to other addresses than this one, or is gone. */
  public boolean hasLeft(String host, InetAddress address) {
    List<InetAddress> known = name(host).current();
    return known != null && !known.contains(address);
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

    /** Null until the name has resolved, and empty once it is gone. */
    private volatile @Nullable List<InetAddress> addresses;

    private volatile long lookedUpAt = clock.getAsLong();
    private @Nullable CompletableFuture<List<InetAddress>> lookup;

    /** Since when every lookup has said that the name does not exist. */
    private OptionalLong absentSince = OptionalLong.empty();

    Name(String host) {
      this.host = host;
    }

    @Nullable List<InetAddress> current() {
      if (addresses != null && clock.getAsLong() - lookedUpAt >= RENEW_AFTER) {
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

    private synchronized List<InetAddress> learn(
        @Nullable List<InetAddress> found, @Nullable Throwable failure) {
      if (found != null && !found.isEmpty()) {
        List<InetAddress> copy = List.copyOf(found);
        addresses = copy;
        absentSince = OptionalLong.empty();
        return copy;
      }
      switch (failure == null ? LookupFailure.NO_SUCH_NAME : LookupFailure.of(host, failure)) {
        case NO_SUCH_NAME -> confirmAbsence();
        case OUTAGE -> absentSince = OptionalLong.empty();
        case REPEATED -> {}
      }
      String cause = failure == null ? "it has no address" : Text.of(failure);
      LOG.debug("Cannot resolve {}: {}", host, cause);
      throw new CompletionException(
          new UnknownHostException("cannot resolve " + host + ": " + cause));
    }

    private void confirmAbsence() {
      long now = clock.getAsLong();
      List<InetAddress> known = addresses;
      if (absentSince.isEmpty()) {
        absentSince = OptionalLong.of(now);
      } else if (now - absentSince.getAsLong() >= DROP_AFTER && known != null && !known.isEmpty()) {
        LOG.warn("{} no longer exists, so its addresses are dropped", host);
        addresses = List.of();
      }
    }
  }
}
