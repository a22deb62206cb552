package io.evenkeel.embedding.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.embedding.tcp.TcpFront;
import io.evenkeel.netty.transport.Transport;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;

final class TcpDemo {
  private TcpDemo() {}

  static void run() throws IOException, InterruptedException {
    EventLoopGroup group = Transport.best().newEventLoopGroup(1);
    try (var a = new WebStandIn("a");
        var b = new WebStandIn("b")) {
      TcpFront front = TcpFront.start(group, WebStandIn.ANY_PORT, List.of(a.upstream, b.upstream));
      try (Socket first = new Socket();
          Socket second = new Socket()) {
        for (Socket client : List.of(first, second)) {
          client.connect(front.listener().localAddress());
          client.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes(UTF_8));
          String reply = new String(client.getInputStream().readAllBytes(), UTF_8);
          System.out.println(
              "a connection reached " + reply.substring(reply.lastIndexOf('\n') + 1));
        }
      }
      front.stop(Duration.ofSeconds(5)).toCompletableFuture().join();
    } finally {
      group.shutdownGracefully(0, 5, SECONDS).sync();
    }
  }
}
