package io.evenkeel.netty.internal.stream;

import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.internal.memory.Budget;
import io.evenkeel.netty.testing.Wire;
import io.netty.channel.Channel;
import io.netty.channel.ChannelPipeline;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/**
 * What the contract tests need to know of one protocol. To put another under test, implement this
 * and {@link Peer}, and list it in the two subclasses of {@link StreamContract}.
 */
interface Protocol {
  /** Sets up the pipeline of a client's connection. */
  void serve(ChannelPipeline pipeline, Acceptor acceptor);

  /** Sets up a connection to an upstream, and gives the source of its streams once it is ready. */
  CompletionStage<Supplier<ClientStream>> connect(
      Channel channel, Upstream upstream, Budget budget);

  Peer client(Wire wire);

  Peer upstream(Wire wire);

  /** Whether a connection carries many streams at once, so that it outlives a broken one. */
  boolean multiplexes();

  boolean offersUpgrades();
}
