package host;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.transport.Transport;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import java.net.InetSocketAddress;
import java.util.List;

/** The least that an HTTP host needs: a proxy on a free port, before the upstream it is given. */
public final class Main {
  public static void main(String[] args) throws InterruptedException {
    UpstreamPool pool =
        UpstreamPool.builder("app").upstreams(List.of(Upstream.of(args[0]))).build();
    Transport transport = Transport.best();
    Channel listener =
        new ServerBootstrap()
            .group(transport.newEventLoopGroup(2))
            .channel(transport.serverChannelType())
            .childHandler(HttpProxy.builder().pool(pool).build().initializer())
            .bind("127.0.0.1", 0)
            .sync()
            .channel();
    int port = ((InetSocketAddress) listener.localAddress()).getPort();
    System.out.printf("Transport %s%nListening on 127.0.0.1:%s%n", transport, port);
  }
}
