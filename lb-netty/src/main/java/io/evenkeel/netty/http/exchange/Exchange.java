package io.evenkeel.netty.http.exchange;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Backend;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.net.InetAddress;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/**
 * A request on its way through the proxy, as routes and filters see it. The library implements it.
 *
 * <p>Use it only on its channel's event loop: in a filter, or in a callback that one has registered
 * here. Hop-by-hop headers are already gone, and the forwarding headers are already set. The
 * headers that frame a body belong to the proxy, and changes to them are undone.
 *
 * <p>A filter may set {@code Connection: close}. On a response, the client's connection then takes
 * no more requests; on the request, the upstream's connection takes no more. Any other value of
 * {@code Connection} is removed. If a filter removes {@code Expect}, the proxy sends 100 Continue
 * to the client itself.
 */
public interface Exchange {
  /** The request's method. */
  HttpMethod method();

  /** The path and query, undecoded, one char per byte. */
  String target();

  /**
   * Replaces the path and query.
   *
   * @throws IllegalArgumentException unless it begins with a slash and has no space or control byte
   */
  void setTarget(String target);

  /**
   * The request's headers, which a filter may change. Once a filter adds, sets or removes a header,
   * the client can supply it neither as a trailer nor with other punctuation, such as {@code
   * X_User} for {@code X-User}. {@code Proxy-Authorization} can be read here, but is forwarded only
   * if a filter sets it.
   */
  HttpHeaders headers();

  /** The client's channel. With HTTP/2, other exchanges share it. */
  Channel channel();

  /**
   * The rightmost hop that is not a trusted proxy: the peer itself, unless it is trusted. Empty if
   * the channel has no IP address.
   */
  Optional<InetAddress> clientAddress();

  /** What a filter, or the application through a {@link RequestAttribute}, has attached. */
  <T> Optional<T> attribute(Key<T> key);

  /** Attaches a value, for later filters and for the pool's strategy. */
  <T> void setAttribute(Key<T> key, T value);

  /** Sends the request here, whatever its route says. */
  void setBackend(Backend backend);

  /** Sets the key for consistent hashing, whatever its route says. */
  void setHashKey(String key);

  /** Asks for this upstream, if it is in the pool and usable. Otherwise the strategy chooses. */
  void prefer(Upstream upstream);

  /** Like {@link #prefer}, but waits in the pool's queue while the upstream is only full. */
  default void stickTo(Upstream upstream) {
    prefer(upstream);
  }

  /** Refuses a body longer than this with 413, as soon as that is known. */
  void limitBody(long bytes);

  /**
   * Responds instead of any upstream; no later filter runs. The exchange sets the length on a copy
   * of the headers, and releases the response. A gRPC client gets an error as the matching gRPC
   * status.
   */
  void respond(FullHttpResponse response);

  /** Responds with a status and no body. */
  default void respond(HttpResponseStatus status) {
    respond(new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, Unpooled.EMPTY_BUFFER));
  }

  /**
   * Holds the request until the stage completes, and then runs {@code then} on the event loop,
   * before the next filter. Meanwhile the body is not read beyond a small buffer. If the stage
   * fails the client gets 502, and if it outlasts the proxy's filter timeout, 504; {@code then}
   * does not run, nor does it if the client has left.
   */
  <T> void waitFor(CompletionStage<T> stage, Consumer<? super T> then);

  /**
   * Lets {@code change} see and alter the final response's head, whether it is an upstream's, a
   * filter's or an error response of the proxy. The last callback registered runs first.
   *
   * <p>If a callback throws, the client gets 502 instead, and all the other callbacks are applied
   * to that 502. Those that had already run therefore run twice.
   */
  void onResponse(Consumer<HttpResponse> change);

  /**
   * Runs the action once, when the exchange or the tunnel that it opened has ended in any way. That
   * is after the response's last byte has been written to the socket, or when it no longer can be.
   */
  void onEnd(Runnable action);

  /** The lease of the current attempt, which the exchange completes. Empty while there is none. */
  Optional<Lease> lease();
}
