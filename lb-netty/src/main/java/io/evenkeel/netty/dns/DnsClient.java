package io.evenkeel.netty.dns;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.evenkeel.core.internal.Text;
import io.netty.buffer.ByteBuf;
import io.netty.channel.AddressedEnvelope;
import io.netty.channel.EventLoop;
import io.netty.channel.ReflectiveChannelFactory;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.dns.DefaultDnsQuestion;
import io.netty.handler.codec.dns.DnsRecordType;
import io.netty.handler.codec.dns.DnsResponse;
import io.netty.handler.codec.dns.TcpDnsResponseDecoder;
import io.netty.resolver.dns.DnsNameResolver;
import io.netty.resolver.dns.DnsNameResolverBuilder;
import io.netty.resolver.dns.SingletonDnsServerAddressStreamProvider;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.Promise;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sends each question to one given server, through Netty's resolver. It lasts for one round, so
 * each round has a fresh source port. Confined to one event loop.
 *
 * <p>Netty's own lookups would not do: they hide TTLs or skip search domains, accept truncated
 * answers, and leave timers behind when they are cancelled or time out.
 */
final class DnsClient {
  private final EventLoop loop;
  private final DnsSettings settings;
  private final DnsNameResolverBuilder builder;
  private final List<Promise<?>> pending = new ArrayList<>();
  private final List<SocketChannel> tcpChannels = new ArrayList<>();
  private @Nullable DnsNameResolver resolver;
  private boolean closed;

  DnsClient(EventLoop loop, DnsSettings settings, DnsNameResolverBuilder builder) {
    this.loop = loop;
    this.settings = settings;
    this.builder = builder;
  }

  /**
   * Sends a question. The future never completes exceptionally, and does not complete at all once
   * the client is closed.
   */
  <T> CompletableFuture<Reply<T>> ask(
      InetSocketAddress server, String name, DnsRecordType type, Function<ByteBuf, T> decoder) {
    CompletableFuture<Reply<T>> reply = new CompletableFuture<>();
    if (closed) {
      return reply;
    }
    Promise<AddressedEnvelope<? extends DnsResponse, InetSocketAddress>> response =
        loop.newPromise();
    Future<?> timer =
        loop.schedule(
            () ->
                response.tryFailure(
                    new IOException("gave no answer in " + Text.of(settings.timeout()))),
            settings.timeout().toNanos(),
            NANOSECONDS);
    pending.add(response);
    response.addListener(
        done -> {
          timer.cancel(false);
          pending.remove(response);
          Reply<T> result =
              response.isSuccess()
                  ? read(response.getNow(), name, type, decoder)
                  : Reply.failed(Text.of(response.cause()));
          if (!closed) {
            // Complete in a later task, so that many instant failures cannot overflow the stack.
            loop.execute(() -> reply.complete(result));
          }
        });
    try {
      resolver(server).query(server, new DefaultDnsQuestion(name + ".", type), response);
    } catch (RuntimeException failure) { // such as having no descriptor for the socket
      response.tryFailure(failure);
    }
    return reply;
  }

  private static <T> Reply<T> read(
      AddressedEnvelope<? extends DnsResponse, InetSocketAddress> envelope,
      String name,
      DnsRecordType type,
      Function<ByteBuf, T> decoder) {
    try {
      return Reply.read(envelope.content(), name, type, decoder);
    } catch (RuntimeException malformed) {
      return Reply.failed("gave a malformed record");
    } finally {
      envelope.release();
    }
  }

  private DnsNameResolver resolver(InetSocketAddress server) {
    if (resolver == null) {
      resolver =
          builder
              .eventLoop(loop)
              .datagramChannelType(settings.transport().datagramChannelType())
              .socketChannelFactory(this::newTcpChannel)
              .nameServerProvider(new SingletonDnsServerAddressStreamProvider(server))
              .queryTimeoutMillis(0)
              .build();
    }
    return resolver;
  }

  private SocketChannel newTcpChannel() {
    SocketChannel channel =
        new ReflectiveChannelFactory<>(settings.transport().socketChannelType()).newChannel();
    tcpChannels.add(channel);
    // Only an exception makes Netty give up on TCP and release the truncated answer that it holds.
    channel.closeFuture().addListener(gone -> abandon(channel));
    return channel;
  }

  private static void abandon(SocketChannel channel) {
    // Without the decoder the connect failed, and Netty already knows of that.
    if (channel.pipeline().get(TcpDnsResponseDecoder.class) != null) {
      channel.pipeline().fireExceptionCaught(new ClosedChannelException());
    }
  }

  void close() {
    closed = true;
    List.copyOf(pending).forEach(response -> response.tryFailure(new ClosedChannelException()));
    tcpChannels.stream().filter(SocketChannel::isRegistered).forEach(SocketChannel::close);
    if (resolver != null) {
      resolver.close();
    }
  }
}
