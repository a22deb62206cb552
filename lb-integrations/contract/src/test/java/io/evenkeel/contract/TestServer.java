package io.evenkeel.contract;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.evenkeel.core.upstream.Upstream;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** A member on a real socket, which can stop and start again on the same port. */
public abstract class TestServer {
  public static final int SLOW_MILLIS = 300;

  /** Clients' own ports are on 127.0.0.1, so none can take that of a server that has stopped. */
  public static final String HOST = "127.0.0.2";

  public final AtomicInteger calls = new AtomicInteger();
  public volatile Behaviour behaviour = Behaviour.ANSWER;
  protected volatile int port;

  public abstract void start() throws IOException;

  public abstract void stop() throws InterruptedException;

  public final int port() {
    return port;
  }

  public final Upstream upstream() {
    return Upstream.of(HOST, port);
  }

  public final String name() {
    return "server-" + port;
  }

  protected static void slowly(Runnable answer) {
    CompletableFuture.delayedExecutor(SLOW_MILLIS, MILLISECONDS).execute(answer);
  }
}
