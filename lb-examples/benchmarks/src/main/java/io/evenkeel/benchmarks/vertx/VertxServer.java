package io.evenkeel.benchmarks.vertx;

import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.net.SocketAddress;
import io.vertx.httpproxy.HttpProxy;
import io.vertx.httpproxy.OriginRequestProvider;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;

/** Vert.x's reverse proxy on one epoll loop. It takes the origins in turn. */
public final class VertxServer extends VerticleBase {
  /** The default of five for each origin would make requests queue. */
  private static final int CONNECTIONS_PER_ORIGIN = 256;

  private final SocketAddress address;
  private final List<SocketAddress> origins;
  private int next;

  private VertxServer(SocketAddress address, List<SocketAddress> origins) {
    this.address = address;
    this.origins = origins;
  }

  /** Takes the address to listen on, and then those of the origins. */
  public static void main(String[] args) {
    Vertx vertx =
        Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1).setPreferNativeTransport(true));
    if (!vertx.isNativeTransportEnabled()) {
      exit(vertx.unavailableNativeTransportCause());
    }
    List<SocketAddress> addresses = Stream.of(args).map(VertxServer::parse).toList();
    vertx
        .deployVerticle(new VertxServer(addresses.get(0), addresses.subList(1, args.length)))
        .onFailure(VertxServer::exit);
  }

  @Override
  public Future<?> start() {
    HttpClient client =
        vertx.createHttpClient(new PoolOptions().setHttp1MaxSize(CONNECTIONS_PER_ORIGIN));
    HttpProxy proxy =
        HttpProxy.reverseProxy(client)
            .origin(OriginRequestProvider.selector(unused -> Future.succeededFuture(nextOrigin())));
    return vertx.createHttpServer().requestHandler(proxy).listen(address);
  }

  private SocketAddress nextOrigin() {
    next = (next + 1) % origins.size();
    return origins.get(next);
  }

  private static SocketAddress parse(String address) {
    URI uri = URI.create("tcp://" + address);
    return SocketAddress.inetSocketAddress(uri.getPort(), uri.getHost());
  }

  private static void exit(Throwable cause) {
    System.err.println("Vert.x could not start: " + cause);
    System.exit(1);
  }
}
