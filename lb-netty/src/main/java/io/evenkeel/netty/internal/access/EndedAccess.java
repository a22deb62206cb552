package io.evenkeel.netty.internal.access;

import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.access.Access;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The immutable record that listeners get. A status of 0 or a negative time means "absent". */
record EndedAccess(
    String protocol,
    @Nullable InetAddress address,
    @Nullable String versionName,
    @Nullable String methodName,
    @Nullable String hostName,
    @Nullable String uri,
    String route,
    @Nullable String poolName,
    @Nullable Upstream lastTried,
    int attempts,
    int hedges,
    boolean hedgeWon,
    int code,
    long bytesReceived,
    long bytesSent,
    long connectNanos,
    long headNanos,
    long nanos,
    @Nullable String cause,
    LeaseRequest attributes)
    implements Access {
  @Override
  public Optional<InetAddress> clientAddress() {
    return Optional.ofNullable(address);
  }

  @Override
  public Optional<String> version() {
    return Optional.ofNullable(versionName);
  }

  @Override
  public Optional<String> method() {
    return Optional.ofNullable(methodName);
  }

  @Override
  public Optional<String> host() {
    return Optional.ofNullable(hostName);
  }

  @Override
  public Optional<String> target() {
    return Optional.ofNullable(uri);
  }

  @Override
  public Optional<String> pool() {
    return Optional.ofNullable(poolName);
  }

  @Override
  public Optional<Upstream> upstream() {
    return Optional.ofNullable(lastTried);
  }

  @Override
  public Optional<String> failure() {
    return Optional.ofNullable(cause);
  }

  @Override
  public <T> Optional<T> attribute(Key<T> key) {
    return attributes.attribute(key);
  }

  @Override
  public OptionalInt status() {
    return code == 0 ? OptionalInt.empty() : OptionalInt.of(code);
  }

  @Override
  public Optional<Duration> timeToConnect() {
    return ifMeasured(connectNanos);
  }

  @Override
  public Optional<Duration> timeToHead() {
    return ifMeasured(headNanos);
  }

  @Override
  public Duration duration() {
    return Duration.ofNanos(nanos);
  }

  private static Optional<Duration> ifMeasured(long nanos) {
    return nanos < 0 ? Optional.empty() : Optional.of(Duration.ofNanos(nanos));
  }

  /** Leaves out the text that the client sent, which could forge a line of a log. */
  @Override
  public String toString() {
    return protocol + " access on route " + route;
  }
}
