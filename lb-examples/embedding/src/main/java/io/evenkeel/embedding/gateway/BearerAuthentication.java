package io.evenkeel.embedding.gateway;

import io.evenkeel.core.upstream.Key;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.RequestAttribute;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Optional;
import java.util.function.Function;

/**
 * The host's own handler. It says who is calling and leaves the refusal to {@link #requireUser}, so
 * that the proxy disposes of the body and keeps pipelined responses in order.
 */
final class BearerAuthentication extends ChannelInboundHandlerAdapter {
  private static final Key<String> USER = Key.named("user");
  private static final String SCHEME = "Bearer ";

  private final Function<String, Optional<String>> userByToken;

  BearerAuthentication(Function<String, Optional<String>> userByToken) {
    this.userByToken = userByToken;
  }

  @Override
  public void channelRead(ChannelHandlerContext ctx, Object message) {
    if (message instanceof HttpRequest request) {
      Optional.ofNullable(request.headers().get("authorization"))
          .filter(field -> field.regionMatches(true, 0, SCHEME, 0, SCHEME.length()))
          .flatMap(field -> userByToken.apply(field.substring(SCHEME.length())))
          .ifPresent(user -> ctx.fireUserEventTriggered(RequestAttribute.of(USER, user)));
    }
    ctx.fireChannelRead(message);
  }

  /** A filter: upstreams get the user's name in place of the token, and strangers get 401. */
  static void requireUser(Exchange exchange) {
    Optional<String> user = exchange.attribute(USER);
    if (user.isPresent()) {
      exchange.headers().remove("authorization").set("x-user", user.get());
    } else {
      exchange.onResponse(response -> response.headers().set("www-authenticate", "Bearer"));
      exchange.respond(HttpResponseStatus.UNAUTHORIZED);
    }
  }
}
