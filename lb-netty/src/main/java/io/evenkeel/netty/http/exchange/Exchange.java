package io.evenkeel.netty.http.exchange;

import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import java.net.InetAddress;
import java.util.Optional;

/**
 * A request on its way through the proxy. The library implements it.
 *
 * <p>Use it only on its channel's event loop. Hop-by-hop fields are already gone, and the
 * forwarding fields are already set.
 */
public interface Exchange {
  /** The request's method. */
  HttpMethod method();

  /** The path and query as the client sent them, undecoded, one char per byte. */
  String target();

  /** The request's fields. */
  HttpHeaders headers();

  /** The client's channel. */
  Channel channel();

  /**
   * The rightmost hop that is not a trusted proxy: the peer itself, unless it is trusted. Empty if
   * the channel has no IP address.
   */
  Optional<InetAddress> clientAddress();
}
