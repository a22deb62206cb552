package io.evenkeel.netty.dns;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;

/** Looks up the addresses of a host name. */
@FunctionalInterface
public interface NameResolver {
  /**
   * Starts a lookup. Called on an event loop, so it must not block.
   *
   * @return the addresses in the order in which to try them, or none if the name does not exist. A
   *     stage that fails counts as an outage, which keeps the last addresses, unless it fails with
   *     the JDK's exception for a name that does not exist.
   */
  CompletionStage<List<InetAddress>> resolve(String host);

  /**
   * The JDK's resolver, with its cache and the system's configuration. It blocks, so it runs on up
   * to four daemon threads that exist only while there are lookups.
   */
  static NameResolver system() {
    ThreadPoolExecutor threads =
        new ThreadPoolExecutor(
            4,
            4,
            100,
            MILLISECONDS,
            new LinkedBlockingQueue<>(), // holds at most one lookup per name
            new DefaultThreadFactory("evenkeel-resolver", true));
    threads.allowCoreThreadTimeOut(true);
    return host ->
        CompletableFuture.supplyAsync(
            () -> {
              try {
                return List.of(InetAddress.getAllByName(host));
              } catch (UnknownHostException failure) {
                throw new CompletionException(failure);
              }
            },
            threads);
  }
}
