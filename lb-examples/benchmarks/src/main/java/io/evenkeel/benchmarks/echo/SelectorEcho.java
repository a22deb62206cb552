package io.evenkeel.benchmarks.echo;

import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.SelectorProvider;
import java.util.function.IntConsumer;

/** One thread asks which sockets are ready. The provider decides by which system call. */
final class SelectorEcho {
  private SelectorEcho() {}

  static void serve(String provider, IntConsumer listening) throws IOException {
    System.setProperty(SelectorProvider.class.getName(), provider);
    if (!SelectorProvider.provider().getClass().getName().equals(provider)) {
      throw new IllegalStateException("The JVM had already chosen another selector provider.");
    }
    try (Selector selector = Selector.open();
        ServerSocketChannel listener = ServerSocketChannel.open()) {
      listener.bind(EchoServer.ANY_PORT, EchoServer.BACKLOG);
      listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
      listening.accept(listener.socket().getLocalPort());
      while (true) {
        selector.select();
        for (SelectionKey key : selector.selectedKeys()) {
          if (key.isAcceptable()) {
            accept(listener, selector);
          } else {
            echo(key);
          }
        }
        selector.selectedKeys().clear();
      }
    }
  }

  private static void accept(ServerSocketChannel listener, Selector selector) throws IOException {
    SocketChannel socket = listener.accept();
    if (socket != null) {
      socket.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
      socket.register(
          selector, SelectionKey.OP_READ, ByteBuffer.allocateDirect(EchoServer.BUFFER_BYTES));
    }
  }

  private static void echo(SelectionKey key) throws IOException {
    SocketChannel socket = (SocketChannel) key.channel();
    ByteBuffer unsent = (ByteBuffer) key.attachment();
    try {
      if (key.isReadable() && socket.read(unsent) < 0) {
        socket.close();
        return;
      }
      socket.write(unsent.flip());
      // Reading pauses while the client does not take its echo.
      key.interestOps(unsent.hasRemaining() ? SelectionKey.OP_WRITE : SelectionKey.OP_READ);
      unsent.compact();
    } catch (IOException reset) {
      socket.close();
    }
  }
}
