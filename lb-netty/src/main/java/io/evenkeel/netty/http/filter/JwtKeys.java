package io.evenkeel.netty.http.filter;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.core.internal.Text;
import io.evenkeel.netty.internal.message.OptionalLibrary;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The keys that tokens are verified with: a JSON Web Key Set (RFC 7517) in a file or at a URL.
 *
 * <p>A token has the set read again once that is four minutes old, and when it fits none of its
 * keys, though not more than once in five seconds for that. While it cannot be read, the keys last
 * read stay in use. Reading happens on a short-lived thread of its own. Thread-safe.
 */
public final class JwtKeys {
  private static final Logger LOG = LoggerFactory.getLogger(JwtKeys.class);

  private static final long LIFETIME = MINUTES.toNanos(5);

  /** From this age on the keys are read in the background, so that no request has to wait. */
  private static final long REFRESH_AGE = MINUTES.toNanos(4);

  private static final long PAUSE = SECONDS.toNanos(5);
  private static final long PAUSE_WITHOUT_KEYS = SECONDS.toNanos(1);
  private static final long PATIENCE = SECONDS.toNanos(5);

  /** Reads the set, and may block. */
  interface Source {
    KeySet read() throws IOException;
  }

  /** A completed stage is kept with the keys, so that using them allocates nothing. */
  private record Known(CompletableFuture<Optional<KeySet>> keys, long readAt) {}

  private final String origin;
  private final Source source;
  private final LongSupplier clock;
  private volatile @Nullable Known known;

  // Guarded by this.
  private @Nullable CompletableFuture<Optional<KeySet>> reading;
  private long pausedUntil;
  private boolean failing;

  JwtKeys(String origin, Source source, LongSupplier clock) {
    this.origin = origin;
    this.source = source;
    this.clock = clock;
    this.pausedUntil = clock.getAsLong();
  }

  /**
   * Reads the set from a file now. Only a file may hold secret keys, for HMAC.
   *
   * @throws IllegalArgumentException naming the file, if it is unreadable or has no usable key
   * @throws IllegalStateException without the dependency {@code com.nimbusds:nimbus-jose-jwt}
   */
  public static JwtKeys file(Path file) {
    OptionalLibrary.NIMBUS.requireFor("verifying tokens");
    JwtKeys keys = new JwtKeys(file.toString(), () -> KeySet.read(file), System::nanoTime);
    try {
      keys.store(KeySet.read(file));
    } catch (IOException failure) {
      throw new IllegalArgumentException(
          "cannot use the keys in " + Text.quoted(file.toString()) + ": " + Text.of(failure),
          failure);
    }
    return keys;
  }

  /**
   * Fetches the set when the first token comes. Until that succeeds, requests get 503.
   *
   * @throws IllegalStateException without the dependency {@code com.nimbusds:nimbus-jose-jwt}
   */
  public static JwtKeys url(URI url) {
    OptionalLibrary.NIMBUS.requireFor("verifying tokens");
    if (!String.valueOf(url.getScheme()).matches("(?i)https?") || url.getAuthority() == null) {
      throw new IllegalArgumentException(
          Text.quoted(url.toString()) + " is not an http or https URL");
    }
    return new JwtKeys(
        url.toString().replaceAll("//[^/]*@", "//").split("\\?", 2)[0],
        () -> KeySet.fetch(url),
        System::nanoTime);
  }

  /** The keys, as soon as there are fresh ones or none can be had. The stage never fails. */
  CompletableFuture<Optional<KeySet>> current() {
    Known last = known;
    long age = last == null ? Long.MAX_VALUE : clock.getAsLong() - last.readAt;
    if (last != null && age < REFRESH_AGE) {
      return last.keys;
    }
    synchronized (this) {
      CompletableFuture<Optional<KeySet>> next = read(0);
      return last != null && (age < LIFETIME || failing) ? last.keys : next;
    }
  }

  /** The keys once they have been read again, or the known ones if it is too soon for that. */
  synchronized CompletableFuture<Optional<KeySet>> renewed() {
    return read(PAUSE);
  }

  private CompletableFuture<Optional<KeySet>> read(long pause) {
    if (reading != null) {
      return reading;
    }
    long now = clock.getAsLong();
    if (now - pausedUntil < 0) {
      return lastRead();
    }
    pausedUntil = now + pause;
    CompletableFuture<KeySet> read = new CompletableFuture<>();
    CompletableFuture<Optional<KeySet>> result =
        read.orTimeout(PATIENCE, NANOSECONDS).handle(this::onRead);
    Thread reader = new Thread(() -> readInto(read), "evenkeel-jwt-keys");
    reader.setDaemon(true);
    reading = result;
    reader.start();
    return result;
  }

  private void readInto(CompletableFuture<KeySet> read) {
    try {
      read.complete(source.read());
    } catch (IOException | RuntimeException failure) {
      read.completeExceptionally(failure);
    }
  }

  private synchronized Optional<KeySet> onRead(@Nullable KeySet keys, @Nullable Throwable failure) {
    reading = null;
    if (keys != null) {
      store(keys);
    } else {
      if (!failing) {
        LOG.warn(
            "Cannot read the keys at {}: {}",
            Text.printable(origin),
            Text.of(requireNonNull(failure)));
      }
      pausedUntil = clock.getAsLong() + (known == null ? PAUSE_WITHOUT_KEYS : PAUSE);
    }
    failing = keys == null;
    return lastRead().join();
  }

  void store(KeySet keys) {
    known = new Known(CompletableFuture.completedFuture(Optional.of(keys)), clock.getAsLong());
  }

  private CompletableFuture<Optional<KeySet>> lastRead() {
    Known last = known;
    return last == null ? CompletableFuture.completedFuture(Optional.empty()) : last.keys;
  }
}
