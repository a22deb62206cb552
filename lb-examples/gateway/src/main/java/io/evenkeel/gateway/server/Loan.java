package io.evenkeel.gateway.server;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.epoll.EpollDomainSocketChannel;
import io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.netty.channel.unix.DomainSocketAddress;
import io.netty.channel.unix.DomainSocketReadMode;
import io.netty.channel.unix.FileDescriptor;
import io.netty.channel.unix.UnixChannelOption;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.commons.io.FileUtils;

/**
 * An offer of one process's listening sockets, which another process fetches as descriptors. Both
 * then accept from the same queues, so no client is refused or reset when the first one closes its
 * own.
 *
 * @param path where they are offered, in a folder that only this user may enter
 * @param keys what each socket listens on, as {@link Ports} names it
 */
public record Loan(Path path, List<String> keys) {
  private static final int PATIENCE_SECONDS = 10;

  public String encode() {
    return path + "\t" + String.join("\t", keys);
  }

  public static Loan decode(String line) {
    List<String> parts = List.of(line.split("\t", 0));
    return new Loan(Path.of(parts.get(0)), parts.subList(1, parts.size()));
  }

  /** Sends the descriptors to each process that connects, until the result is closed. */
  Channel offer(List<FileDescriptor> sockets, EventLoopGroup group) {
    Channel server =
        new ServerBootstrap()
            .group(group)
            .channel(EpollServerDomainSocketChannel.class)
            .childHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel borrower) {
                    sockets.forEach(borrower::writeAndFlush);
                  }
                })
            .bind(new DomainSocketAddress(path.toFile()))
            .syncUninterruptibly()
            .channel();
    server
        .closeFuture()
        .addListener(closed -> FileUtils.deleteQuietly(path.toFile().getParentFile()));
    return server;
  }

  /** Blocks. The descriptors are in the order of the keys, and the caller must close them. */
  List<FileDescriptor> fetch(EventLoopGroup group) {
    BlockingQueue<FileDescriptor> received = new LinkedBlockingQueue<>();
    CompletableFuture<Boolean> complete = new CompletableFuture<>();
    ChannelFuture connecting =
        new Bootstrap()
            .group(group)
            .channel(EpollDomainSocketChannel.class)
            .option(
                UnixChannelOption.DOMAIN_SOCKET_READ_MODE, DomainSocketReadMode.FILE_DESCRIPTORS)
            .handler(
                new SimpleChannelInboundHandler<FileDescriptor>() {
                  @Override
                  protected void channelRead0(ChannelHandlerContext ctx, FileDescriptor socket) {
                    received.add(socket);
                    if (received.size() == keys.size()) {
                      complete.complete(true);
                    }
                  }
                })
            .connect(new DomainSocketAddress(path.toFile()))
            .awaitUninterruptibly();
    boolean all =
        connecting.isSuccess()
            && (keys.isEmpty()
                || complete.completeOnTimeout(false, PATIENCE_SECONDS, SECONDS).join());
    connecting.channel().close().awaitUninterruptibly();
    if (!all) {
      throw new StartException(
          "cannot fetch the old gateway's sockets from "
              + path
              + ": "
              + (connecting.isSuccess()
                  ? "it did not send them"
                  : connecting.cause().getMessage()));
    }
    return List.copyOf(received);
  }
}
