package io.evenkeel.netty.dns;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.dns.DnsRecordType;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Asks the name servers in turn until one answers, and follows aliases. Confined to one event loop.
 */
final class NameServers {
  private static final int TRIES_PER_SERVER = 2;

  private final DnsClient client;
  private final List<InetSocketAddress> servers;

  /**
   * The index of the last server that answered. It is asked first, so that a dead server delays a
   * round once and not at each question.
   */
  private int preferred;

  NameServers(DnsClient client, List<InetSocketAddress> servers) {
    this.client = client;
    this.servers = servers;
  }

  <T> CompletableFuture<Answer<T>> ask(
      String name, DnsRecordType type, Function<ByteBuf, T> decoder) {
    return servers.isEmpty()
        ? completedFuture(Answer.failed("no name server is set, and resolv.conf names none"))
        : follow(new Question<>(name, type, decoder), Reply.MOST_ALIASES);
  }

  private <T> CompletableFuture<Answer<T>> follow(Question<T> question, int aliasesLeft) {
    return attempt(question, preferred, TRIES_PER_SERVER * servers.size())
        .thenCompose(
            reply -> {
              String alias = reply.alias();
              if (alias == null) {
                return completedFuture(reply.answer());
              }
              if (aliasesLeft == 0) {
                return completedFuture(Answer.<T>failed(question + ": too many aliases"));
              }
              return follow(new Question<>(alias, question.type, question.decoder), aliasesLeft - 1)
                  .thenApply(answer -> answer.expiringWithin(reply.answer().ttl()));
            });
  }

  private <T> CompletableFuture<Reply<T>> attempt(Question<T> question, int index, int triesLeft) {
    InetSocketAddress server = servers.get(index);
    return client
        .ask(server, question.name, question.type, question.decoder)
        .thenCompose(
            reply -> {
              String failure = reply.answer().failure();
              if (failure == null) {
                preferred = index;
                return completedFuture(reply);
              }
              return triesLeft > 1
                  ? attempt(question, (index + 1) % servers.size(), triesLeft - 1)
                  : completedFuture(
                      Reply.<T>failed(
                          question
                              + " at "
                              + NetUtil.toSocketAddressString(server)
                              + ": "
                              + failure));
            });
  }

  private record Question<T>(String name, DnsRecordType type, Function<ByteBuf, T> decoder) {
    @Override
    public String toString() {
      return type.name() + " " + name;
    }
  }
}
