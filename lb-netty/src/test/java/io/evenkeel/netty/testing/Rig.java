package io.evenkeel.netty.testing;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.transport.Transport;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Makes what a test needs and ends it all afterwards, checking that every count is back at zero.
 */
public final class Rig implements AfterEachCallback {
  private final Deque<AutoCloseable> resources = new ConcurrentLinkedDeque<>();
  private final List<Member> members = new CopyOnWriteArrayList<>();
  private final List<Outcome> outcomes = new CopyOnWriteArrayList<>();
  private Transport transport = Transport.best();
  private int loops = 1;
  private EventLoopGroup group;

  /** Null unless the test has asked for one loop. */
  private EventLoopGroup onlyLoop;

  /** The transports that this machine has. */
  public static Stream<Transport> transports() {
    return Stream.of(Transport.epoll(), Transport.nio()).filter(Transport::isAvailable);
  }

  public Rig on(Transport transport) {
    this.transport = transport;
    return this;
  }

  /** Spreads connections over several event loops. Call it before anything uses the group. */
  public Rig onSeveralLoops() {
    assertThat(group).as("the group, which must not exist yet").isNull();
    loops = 3;
    return this;
  }

  /** Puts all that is made from now on onto one event loop, however many the group has. */
  public void keepToOneLoop() {
    onlyLoop = group().next();
  }

  public EventLoopGroup group() {
    return onlyLoop != null ? onlyLoop : group(loops);
  }

  public EventLoopGroup group(int threads) {
    if (group == null) {
      group = transport.newEventLoopGroup(threads);
    }
    return group;
  }

  public <T extends AutoCloseable> T own(T resource) {
    resources.push(resource);
    return resource;
  }

  public Origin origin() {
    return own(Origin.on("127.0.0.1", 0));
  }

  /** A port that is ours and refuses connections. */
  public Upstream refusing() {
    try {
      Socket holder = own(new Socket());
      holder.setReuseAddress(true);
      holder.bind(new InetSocketAddress("127.0.0.1", 0));
      return Upstream.of("127.0.0.1", holder.getLocalPort());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** A port whose accept queue is full, so that on Linux a connect neither succeeds nor fails. */
  public Upstream unanswering() {
    assumeTrue(System.getProperty("os.name").equals("Linux"));
    try {
      ServerSocket full = own(new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1")));
      connect(full.getLocalPort());
      connect(full.getLocalPort());
      return Upstream.of("127.0.0.1", full.getLocalPort());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  public UpstreamPool pool(Upstream... upstreams) {
    return pool(builder -> {}, upstreams);
  }

  /** A pool that prefers its upstreams in the order given, unless the settings say otherwise. */
  public UpstreamPool pool(Consumer<UpstreamPool.Builder> settings, Upstream... upstreams) {
    UpstreamPool.Builder builder =
        UpstreamPool.builder("test")
            .upstreams(List.of(upstreams))
            .scheduler(group())
            .listener(event -> members.add(event.member()))
            .balancer(
                roster ->
                    pick ->
                        roster.members().stream().filter(pick::allows).findFirst().orElse(null));
    settings.accept(builder);
    return own(OutcomeRecorder.wrap(builder.build(), outcomes::add));
  }

  public List<Outcome> outcomes() {
    return outcomes;
  }

  /** Waits until the leases of this rig's pools have ended so, in this order. */
  public void expectOutcomes(Outcome... expected) {
    Waits.eventually(() -> assertThat(outcomes).containsExactly(expected));
  }

  public int serve(ChannelHandler childHandler) {
    Channel listener =
        new ServerBootstrap()
            .group(group())
            .channel(transport.serverChannelType())
            .childHandler(childHandler)
            .bind("127.0.0.1", 0)
            .syncUninterruptibly()
            .channel();
    own(() -> listener.close().syncUninterruptibly());
    return ((InetSocketAddress) listener.localAddress()).getPort();
  }

  /** Serves with a pipeline that the test builds, as a host would. */
  public int host(Consumer<ChannelPipeline> handlers) {
    return serve(
        new ChannelInitializer<Channel>() {
          @Override
          protected void initChannel(Channel channel) {
            handlers.accept(channel.pipeline());
          }
        });
  }

  public Wire connect(int port) {
    return own(Wire.to(port));
  }

  @Override
  public void afterEach(ExtensionContext context) throws Exception {
    try {
      while (!resources.isEmpty()) {
        resources.pop().close();
      }
      Waits.eventually(() -> assertThat(members).allMatch(member -> member.inFlight() == 0));
    } finally {
      if (group != null) {
        // JUnit's timeout does not cover an extension.
        group.shutdownGracefully(0, 5, SECONDS).get(60, SECONDS);
      }
    }
  }
}
