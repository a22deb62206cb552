package io.evenkeel.netty.internal.message;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;

/** The headers that a proxy sets or removes itself, so that its peers cannot supply them. */
public final class ReservedHeaders {
  private static final AsciiString PROXY_AUTHENTICATION_INFO =
      AsciiString.cached("proxy-authentication-info");

  /** With {@code X-Forwarded-*}, the headers in which proxies and CDNs name a client's address. */
  private static final HeaderNameSet FORWARDING =
      HeaderNameSet.of(
          "cf-connecting-ip",
          "cf-connecting-ipv6",
          "cf-pseudo-ipv4",
          "client-ip",
          "cloudfront-viewer-address",
          "do-connecting-ip",
          "fastly-client-ip",
          "fly-client-ip",
          "forwarded",
          "forwarded-for",
          "proxy-client-ip",
          "true-client-ip",
          "wl-proxy-client-ip",
          "x-appengine-user-ip",
          "x-azure-clientip",
          "x-azure-socketip",
          "x-client-ip",
          "x-cluster-client-ip",
          "x-envoy-external-address",
          "x-forwarded",
          "x-original-forwarded-for",
          "x-originating-ip",
          "x-proxyuser-ip",
          "x-real-ip",
          "x-remote-addr",
          "x-remote-ip",
          "x-true-client-ip");

  /** The headers that frame, route, count or authenticate a message on each hop. */
  private static final HeaderNameSet PER_HOP =
      HeaderNameSet.of(
          "cdn-loop",
          "connection",
          "content-length",
          "host",
          "keep-alive",
          "proxy-authenticate",
          "proxy-authentication-info",
          "proxy-authorization",
          "proxy-connection",
          "te",
          "transfer-encoding",
          "upgrade");

  private ReservedHeaders() {}

  /** Whether this is a reserved header, or an alias of one. */
  public static boolean contains(CharSequence name) {
    return isForwarding(name) || PER_HOP.contains(name);
  }

  /** Whether a peer that is not a trusted proxy may not send this request header. */
  public static boolean isForbiddenToClients(CharSequence name) {
    return isForwarding(name) || (PER_HOP.contains(name) && HeaderNameSet.isAlias(name));
  }

  /** Whether even a trusted proxy may not send it, since it may have passed an alias on unread. */
  public static boolean isForbiddenToProxies(CharSequence name) {
    return contains(name) && HeaderNameSet.isAlias(name);
  }

  private static boolean isForwarding(CharSequence name) {
    return HeaderNameSet.startsLike(name, "x-forwarded-") || FORWARDING.contains(name);
  }

  /** Removes what an upstream addresses to the proxy, and not to the client (RFC 9110 11.7). */
  public static void removeProxyChallenge(HttpHeaders response) {
    response.remove(HttpHeaderNames.PROXY_AUTHENTICATE).remove(PROXY_AUTHENTICATION_INFO);
  }

  /**
   * Removes the reserved headers from a message's trailers, where no check would have seen them.
   */
  public static void removeFromTrailers(HttpHeaders trailers) {
    if (!trailers.isEmpty()) {
      Headers.removeIf(trailers, ReservedHeaders::contains);
    }
  }
}
