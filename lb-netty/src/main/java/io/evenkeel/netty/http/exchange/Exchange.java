package io.evenkeel.netty.http.exchange;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.internal.channel.PeerCertificate;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.message.PathVariables;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.net.InetAddress;
import java.security.cert.X509Certificate;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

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
  /** The attribute that holds the id which the request-id filter has given the request. */
  Key<String> REQUEST_ID = Key.named("request id");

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

  /** The certificate that the client showed, and that TLS has verified. */
  default Optional<X509Certificate> clientCertificate() {
    return PeerCertificate.of(channel());
  }

  /** The decoded value of a variable in the route's path, or of a group in its expression. */
  default Optional<String> pathVariable(String name) {
    return attribute(PathVariables.KEY).map(all -> all.octets(name)).map(HttpSyntax::utf8Text);
  }

  /** What a filter, or the application through a {@link RequestAttribute}, has attached. */
  <T> Optional<T> attribute(Key<T> key);

  /** Attaches a value, for later filters, the pool's strategy and access listeners. */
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

  /** Responds with a status and no body, unless the proxy's error handler gives it one. */
  default void respond(HttpResponseStatus status) {
    respond(new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, Unpooled.EMPTY_BUFFER));
  }

  /**
   * Responds with one of the proxy's error responses, which its error handler shapes and its access
   * log names; no later filter runs.
   *
   * @param status from 400 to 599
   * @param detail a phrase for the client, which may be empty
   * @return the response's headers, to which the filter may add
   */
  HttpHeaders refuse(HttpResponseStatus status, String detail);

  /**
   * Holds the request until the stage completes, and then runs {@code then} on the event loop,
   * before the next filter. Meanwhile the body is not read beyond a small buffer. If the stage
   * fails the client gets 502, and if it outlasts the proxy's filter timeout, 504; {@code then}
   * does not run, nor does it if the client has left.
   */
  <T> void waitFor(CompletionStage<T> stage, Consumer<? super T> then);

  /**
   * Holds the request until its whole body has come, and then runs {@code then}, before the next
   * filter. That may change the body, or respond. A body over the limit gets 413, and one that
   * stalls 408. The body counts against the memory budget, and is kept for a retry.
   */
  void readBody(int limit, Consumer<Body> then);

  /**
   * Passes the request's body through the transformer, if it has one. Later filters, and every
   * attempt, get the result, whose length is unknown.
   */
  void transformBody(BodyTransformer transformer);

  /**
   * Holds an upstream's response until its whole body has come, and lets {@code then} change both.
   * It takes its turn among the {@link #onResponse} callbacks. A body over the limit gives 502. The
   * upstream is asked for a plain and whole body: without {@code Range}, and without an encoding.
   *
   * @param which decides by the head; other responses stream as usual. So do those that cannot have
   *     a body, as to HEAD.
   */
  void readResponseBody(
      int limit, Predicate<HttpResponse> which, BiConsumer<HttpResponse, Body> then);

  /**
   * As {@link #readResponseBody}, but streams the body through a transformer. The response loses
   * its length and digests, and its {@code ETag} becomes weak.
   *
   * @param choice is given the head, which it may change, and returns a new transformer or null
   */
  void transformResponseBody(Function<HttpResponse, @Nullable BodyTransformer> choice);

  /**
   * As {@link #transformResponseBody}, for a change such as compression that the client can do
   * without. It comes after all other changes, applies to responses that filters make too, leaves
   * the request as it is, and is skipped while the memory budget is short.
   */
  void encodeResponseBody(Function<HttpResponse, @Nullable BodyTransformer> choice);

  /**
   * Runs the hook each time that the request is about to be sent to an upstream, retries, hedges
   * and a fallback included. If it throws, the client gets 502.
   */
  void onAttempt(Consumer<UpstreamRequest> hook);

  /**
   * Runs this filter if the pool cannot serve: it has no usable upstream, is overloaded, or every
   * attempt failed or got a status that the retry policy lists. It replaces an earlier fallback.
   *
   * <p>The filter may respond, or choose another backend. That gets the request only if no upstream
   * has had it yet, or if it is idempotent and its body is still held. Otherwise, and if the filter
   * does neither, the client gets the pool's error.
   */
  void setFallback(Filter fallback);

  /**
   * Sends a copy of the request to this backend too, as it is after the last filter, and drops the
   * response. The copy is given up rather than slow the request down. Upgrades are not copied.
   */
  void mirrorTo(Backend backend);

  /**
   * Sends a request of the filter's own to a backend, for {@link #waitFor}. It is balanced and
   * retried as any other, and cancelled when the exchange ends. The exchange releases the request.
   *
   * @param limit the most bytes that the response's body may have
   * @return the response, which needs no release; or a failure with an {@link java.io.IOException}
   */
  CompletionStage<FullHttpResponse> call(Backend backend, FullHttpRequest request, int limit);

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
