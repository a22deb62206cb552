package io.evenkeel.origin;

import io.evenkeel.origin.connection.Limits;
import io.evenkeel.origin.connection.Pipeline;
import io.evenkeel.origin.http.Handler;
import io.evenkeel.origin.stage.StageStatus;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.List;

/**
 * A running web server.
 *
 * <pre>{@code
 * var address = new InetSocketAddress("127.0.0.1", 8000);
 * var server = OriginServer.start(address, Limits.DEFAULT, Site.files(Path.of("www")));
 * }</pre>
 */
public final class OriginServer implements AutoCloseable {
  private static final int BACKLOG = 1024;

  private final InetSocketAddress address;
  private final Pipeline pipeline;

  private OriginServer(InetSocketAddress address, Pipeline pipeline) {
    this.address = address;
    this.pipeline = pipeline;
  }

  public static OriginServer start(InetSocketAddress address, Limits limits, Handler handler)
      throws IOException {
    ServerSocketChannel listener = ServerSocketChannel.open();
    try {
      listener.bind(address, BACKLOG);
      InetSocketAddress bound = (InetSocketAddress) listener.getLocalAddress();
      Pipeline pipeline = new Pipeline(listener, limits, handler);
      pipeline.start();
      return new OriginServer(bound, pipeline);
    } catch (IOException | RuntimeException failure) {
      listener.close();
      throw failure;
    }
  }

  public InetSocketAddress address() {
    return address;
  }

  /** Accept, parse, handle and reply, in that order. */
  public List<StageStatus> stages() {
    return pipeline.stages();
  }

  public int connections() {
    return pipeline.connections();
  }

  /** Closes the port and every connection, and interrupts the handlers. */
  @Override
  public void close() {
    pipeline.close();
  }
}
