package io.evenkeel.benchmarks.echo;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;

/** A connection keeps a thread until it closes. The executor decides which thread that is. */
final class BlockingEcho {
  private BlockingEcho() {}

  static void serve(Executor threads, IntConsumer listening) throws IOException {
    try (ServerSocket listener = new ServerSocket()) {
      listener.bind(EchoServer.ANY_PORT, EchoServer.BACKLOG);
      listening.accept(listener.getLocalPort());
      while (true) {
        Socket socket = listener.accept();
        threads.execute(() -> echo(socket));
      }
    }
  }

  /** By reflection, since this is compiled for Java 17. */
  static Executor virtualThreads() {
    try {
      return (Executor) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new UnsupportedOperationException("needs Java 21", e);
    }
  }

  private static void echo(Socket socket) {
    try (socket) {
      socket.setTcpNoDelay(true);
      InputStream in = socket.getInputStream();
      OutputStream out = socket.getOutputStream();
      byte[] buffer = new byte[EchoServer.BUFFER_BYTES];
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        out.write(buffer, 0, count);
      }
    } catch (IOException expected) {
      // A reset ends only this connection.
    }
  }
}
