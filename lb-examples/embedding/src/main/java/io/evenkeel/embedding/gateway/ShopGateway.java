package io.evenkeel.embedding.gateway;

import static io.netty.handler.codec.http.HttpResponseStatus.UNAUTHORIZED;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.http.Route;
import io.evenkeel.netty.http.exchange.ErrorHandler;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.filter.Compression;
import io.evenkeel.netty.http.filter.Cors;
import io.evenkeel.netty.http.filter.Filters;
import io.evenkeel.netty.http.filter.Jwt;
import io.evenkeel.netty.http.filter.JwtKeys;
import io.evenkeel.netty.http.filter.Limiter;
import io.evenkeel.netty.http.filter.Split;
import io.evenkeel.netty.http.filter.Template;
import io.evenkeel.netty.ingress.Ingress;
import io.evenkeel.netty.tls.ServerTls;
import io.evenkeel.netty.transport.Transport;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.EventLoopGroup;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.net.SocketAddress;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.SecretKey;

/** A shop's front door: one TLS port before its services. */
public final class ShopGateway {
  /** The services behind it. */
  public record Services(
      Backend orders,
      Backend ordersCanary,
      Backend catalog,
      Backend catalogNext,
      Backend catalogCache,
      Backend payments) {}

  private static final Template USER = Template.parse("{jwt.sub}");

  private final HttpProxy proxy;

  public ShopGateway(Services services, ServerTls tls, JwtKeys loginKeys, SecretKey webhookSecret) {
    Route orders =
        Route.builder()
            .name("orders")
            .pathPrefix("/users/{user}/orders")
            .filter(Jwt.builder(loginKeys, "https://login.test").audience("shop").build())
            .filter(ShopGateway::requireOwner)
            .filter(Filters.limit(Limiter.rate(20, Duration.ofMinutes(1)), USER))
            .filter(Filters.setRequestHeader("x-user", USER))
            .filter(Filters.rewritePrefix("/users/{user}/orders", "/orders"))
            .filter(
                Split.builder()
                    .add(services.orders(), 90)
                    .add(services.ordersCanary(), 10)
                    .key(USER)
                    .build())
            .build();
    Route catalog =
        Route.builder()
            .pathPrefix("/catalog")
            .method("GET")
            .filter(Filters.mirror(services.catalogNext(), 1.0))
            .fallback(services.catalogCache())
            .to(services.catalog());
    Route webhook =
        Route.builder()
            .path("/hooks/payments")
            .method("POST")
            .filter(signedWith(webhookSecret))
            .to(services.payments());
    proxy =
        HttpProxy.builder()
            .ingress(Ingress.builder().tls(tls).build())
            .filter(Cors.builder(List.of("https://shop.test")).build())
            .filter(Filters.requestId("x-request-id"))
            .filter(Compression.builder().build())
            .errors(
                ErrorHandler.template(
                    "application/json", "{\"error\": \"{error}\", \"request\": \"{request-id}\"}"))
            .route(orders)
            .route(catalog)
            .route(webhook)
            .build();
  }

  /** Users may see only their own orders. */
  static void requireOwner(Exchange exchange) {
    if (!exchange.pathVariable("user").orElseThrow().equals(USER.of(exchange))) {
      exchange.refuse(HttpResponseStatus.FORBIDDEN, "these are another user's orders");
    }
  }

  /** The payment provider sends the HMAC of each body, in hex. */
  static Filter signedWith(SecretKey secret) {
    return exchange ->
        exchange.readBody(
            64 * 1024,
            body -> {
              byte[] expected = signature(secret, body.bytes()).getBytes(UTF_8);
              byte[] given = exchange.headers().get("x-signature", "").getBytes(UTF_8);
              if (!MessageDigest.isEqual(expected, given)) {
                exchange.refuse(UNAUTHORIZED, "the signature is wrong");
              }
            });
  }

  public static String signature(SecretKey secret, byte[] body) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(secret);
      return HexFormat.of().formatHex(mac.doFinal(body));
    } catch (GeneralSecurityException unusable) {
      throw new IllegalArgumentException("the secret is no key for HMAC", unusable);
    }
  }

  /** Serves HTTP/1.1 and HTTP/2 until the group shuts down. */
  public Channel bind(EventLoopGroup group, SocketAddress address) {
    return new ServerBootstrap()
        .group(group)
        .channel(Transport.of(group).serverChannelType())
        .childHandler(proxy.initializer())
        .bind(address)
        .syncUninterruptibly()
        .channel();
  }
}
