package io.evenkeel.netty.access;

import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Upstream;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * An HTTP exchange or a TCP connection that has ended. It no longer changes and holds no buffer, so
 * it may be kept, and read on any thread. The method, host and target are the client's own text:
 * escape them in a log. Only the library implements this, and later versions may add methods.
 */
public interface Access {
  /** {@code http} or {@code tcp}. */
  String protocol();

  /** The client's version of HTTP, as in {@code HTTP/1.1} or {@code HTTP/2.0}; empty for TCP. */
  default Optional<String> version() {
    return Optional.empty();
  }

  /** The client's address, seen through trusted proxies; empty on a Unix socket. */
  Optional<InetAddress> clientAddress();

  /** The request's method; empty for TCP, and for a request that was refused as unreadable. */
  Optional<String> method();

  /** The request's host before any filter ran, or the TLS name that a TCP proxy saw. */
  Optional<String> host();

  /** The request's path and query before any filter ran; present whenever the method is. */
  Optional<String> target();

  /** The route's name, which for TCP is the pool's; {@code -} if none was chosen. */
  String route();

  /** The name of the pool that was asked for an upstream. */
  Optional<String> pool();

  /** The upstream whose response was taken, or else the last that was tried. */
  Optional<Upstream> upstream();

  /** How many times an upstream was tried. */
  int attempts();

  /** How many of the attempts were hedges. */
  default int hedges() {
    return 0;
  }

  /** Whether the response came from a hedge. */
  default boolean hedgeWon() {
    return false;
  }

  /** What a filter, or the application's handler, had attached to the exchange by its end. */
  default <T> Optional<T> attribute(Key<T> key) {
    return Optional.empty();
  }

  /** The status sent to the client; empty for TCP, and if the client left before it. */
  OptionalInt status();

  /** The bytes of body, tunnel or relay that came from the client. */
  long bytesReceived();

  /** The bytes of body, tunnel or relay that were passed to the client's connection. */
  long bytesSent();

  /** From the start until the last connection to an upstream was ready, queueing included. */
  Optional<Duration> timeToConnect();

  /** From the start until the final response's head was sent. */
  Optional<Duration> timeToHead();

  /** From the request's head, or the TCP connection's opening, to the end. */
  Duration duration();

  /**
   * Why the proxy refused it or could not complete it, as one of a fixed set of words such as
   * {@code connect_refused}. An upstream's own error status is not a failure of this kind.
   */
  Optional<String> failure();
}
