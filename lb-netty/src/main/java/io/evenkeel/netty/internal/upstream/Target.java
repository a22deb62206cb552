package io.evenkeel.netty.internal.upstream;

import io.evenkeel.netty.internal.http2.HeaderConversion;
import io.evenkeel.netty.internal.memory.Budget;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpRequest;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/**
 * What all attempts of one request or TCP connection have in common.
 *
 * @param settings the backend's settings as they were when the request began
 * @param http2HeadSize the size of the request's head if it goes over HTTP/2, and else 0
 * @param pin null unless the client has logged in on a connection, or is doing so
 */
public record Target(
    PoolBackend backend,
    BackendSettings settings,
    EventLoop loop,
    Budget budget,
    Use use,
    int http2HeadSize,
    @Nullable PinnedConnection pin) {
  /** What the connection is needed for. */
  public enum Use {
    HTTP_1,
    HTTP_2,

    /** A WebSocket to a backend that speaks HTTP/2. It gets an HTTP/1.1 connection of its own. */
    WEBSOCKET,

    /** Raw bytes, for which the connection must never have been used. */
    RELAY
  }

  /** The target of a request that the proxy makes itself, and that no client's login pins. */
  public static Target ofSubrequest(
      PoolBackend backend, HttpRequest head, EventLoop loop, Budget budget) {
    BackendSettings settings = backend.settings();
    return settings.dialer().speaksHttp2()
        ? new Target(
            backend, settings, loop, budget, Use.HTTP_2, HeaderConversion.sizeOf(head), null)
        : new Target(backend, settings, loop, budget, Use.HTTP_1, 0, null);
  }

  /** The target of a request, whose head is as it will be sent. */
  public static Target ofRequest(
      PoolBackend backend,
      HttpRequest head,
      Channel client,
      @Nullable InetAddress user,
      Budget budget) {
    BackendSettings settings = backend.settings();
    EventLoop loop = client.eventLoop();
    if (!settings.dialer().speaksHttp2()) {
      PinnedConnection pin = PinnedConnection.of(client, user, backend, head.headers());
      return new Target(backend, settings, loop, budget, Use.HTTP_1, 0, pin);
    }
    return head.headers().containsValue(HttpHeaderNames.UPGRADE, HttpHeaderValues.WEBSOCKET, true)
        ? new Target(backend, settings, loop, budget, Use.WEBSOCKET, 0, null)
        : new Target(
            backend, settings, loop, budget, Use.HTTP_2, HeaderConversion.sizeOf(head), null);
  }
}
