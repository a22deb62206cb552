package io.evenkeel.benchmarks.echo;

import java.io.IOException;
import java.net.InetSocketAddress;

/** Runs the echo server of the {@link Model} that its argument names. */
public final class EchoServer {
  /** Begins the line that gives the port. */
  public static final String LISTENING = "Listening on port ";

  /** Begins the line that says why there is no server. */
  public static final String UNAVAILABLE = "Unavailable: ";

  public static final String HOST = "127.0.0.1";

  static final InetSocketAddress ANY_PORT = new InetSocketAddress(HOST, 0);
  static final int BACKLOG = 1024;
  static final int BUFFER_BYTES = 1024;

  private EchoServer() {}

  public static void main(String[] args) throws IOException {
    try {
      Model.valueOf(args[0]).serve(port -> System.out.println(LISTENING + port));
    } catch (UnsupportedOperationException e) {
      System.out.println(UNAVAILABLE + e.getMessage());
    }
  }
}
