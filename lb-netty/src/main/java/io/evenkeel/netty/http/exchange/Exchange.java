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
 * here. Hop-by-hop fields are already gone, and the forwarding fields are already set. The fields
 * that frame a body are the proxy's, and changes to them are undone.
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

  /** The request's fields, which a filter may change. */
  HttpHeaders headers();

  /** The client's channel. With HTTP/2, other exchanges share it. */
  Channel channel();

  /**
   * The rightmost hop that is not a trusted proxy: the peer itself, unless it is trusted. Empty if
   * the channel has no IP address.
   */
  Optional<InetAddress> clientAddress();

  /** What a filter, or the host through a {@link RequestAttribute}, has attached. */
  <T> Optional<T> attribute(Key<T> key);

  /** Attaches a value, for later filters and for the pool's strategy. */
  <T> void setAttribute(Key<T> key, T value);

  /** Sends the request here, whatever its route says. */
  void setBackend(Backend backend);

  /** Sets the key for consistent hashing, whatever its route says. */
  void setHashKey(String key);

  /** Asks for this upstream, if it is in the pool and usable. Otherwise the strategy chooses. */
  void prefer(Upstream upstream);

  /** Refuses a body longer than this with 413, as soon as that is known. */
  void limitBody(long bytes);

  /**
   * Answers instead of any upstream; no later filter runs. The exchange sets the length on a copy
   * of the fields, and releases the response. A gRPC client gets an error as the matching gRPC
   * status.
   */
  void respond(FullHttpResponse response);

  /** Answers with a status and no body. */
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
   * Lets {@code change} see and alter the final response's head, be it an upstream's or the proxy's
   * own. The last one registered runs first. If it throws, the client gets 502.
   */
  void onResponse(Consumer<HttpResponse> change);

  /** Runs the action once, when the exchange or the tunnel that it opened has ended in any way. */
  void onEnd(Runnable action);

  /** The lease of the current attempt, which the exchange completes. Empty while there is none. */
  Optional<Lease> lease();
}
