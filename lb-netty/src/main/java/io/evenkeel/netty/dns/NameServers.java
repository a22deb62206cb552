package io.evenkeel.netty.dns;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.dns.DnsRecordType;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Asks the name servers in turn until one answers, and follows aliases. Confined to one event loop.
 */
final class NameServers {
  /** One way to send a question over UDP. */
  private record Target(InetSocketAddress server, Query.Mode mode) {}

  private final DnsClient client;

  /**
   * Every server with EDNS, and then every server without. The second try reaches a server that
   * refuses EDNS, and passes a firewall that drops it or its fragments (RFC 6891, section 6.2).
   */
  private final List<Target> targets;

  /** The questions whose UDP answer was last seen to lack records. It outlives the round. */
  private final Set<String> trimmed;

  /** The servers that have failed over TCP in this round. */
  private final Set<InetSocketAddress> withoutTcp = new HashSet<>();

  /**
   * The index of the last target that answered. It is asked first, so that a dead server delays a
   * round once and not at each question.
   */
  private int preferred;

  NameServers(DnsClient client, List<InetSocketAddress> servers, Set<String> trimmed) {
    this.client = client;
    this.targets =
        Stream.of(Query.Mode.EDNS, Query.Mode.PLAIN_UDP)
            .flatMap(mode -> servers.stream().map(server -> new Target(server, mode)))
            .toList();
    this.trimmed = trimmed;
  }

  <T> CompletableFuture<Answer<T>> ask(
      String name, DnsRecordType type, Function<ByteBuf, T> decoder) {
    return targets.isEmpty()
        ? completedFuture(Answer.failed("no name server is set, and resolv.conf names none"))
        : follow(new Question<>(name, type, decoder), Reply.MOST_ALIASES);
  }

  private <T> CompletableFuture<Answer<T>> follow(Question<T> question, int aliasesLeft) {
    return attempt(question, preferred, targets.size())
        .thenCompose(
            reply -> {
              String alias = reply.alias();
              if (alias == null) {
                return completedFuture(reply.answer());
              }
              if (aliasesLeft == 0) {
                return completedFuture(Answer.<T>failed(question + ": too many aliases"));
              }
              return follow(
                      new Question<>(alias, question.type(), question.decoder()), aliasesLeft - 1)
                  .thenApply(answer -> answer.expiringWithin(reply.answer().ttl()));
            });
  }

  private <T> CompletableFuture<Reply<T>> attempt(Question<T> question, int index, int triesLeft) {
    InetSocketAddress server = targets.get(index).server;
    return client
        .ask(server, question, targets.get(index).mode)
        .thenCompose(reply -> completeOverTcp(server, question, reply))
        .thenCompose(
            reply -> {
              String failure = reply.answer().failure();
              if (failure == null) {
                preferred = index;
                return completedFuture(reply);
              }
              return triesLeft > 1
                  ? attempt(question, (index + 1) % targets.size(), triesLeft - 1)
                  : completedFuture(
                      Reply.<T>failed(
                          question
                              + " at "
                              + NetUtil.toSocketAddressString(server)
                              + ": "
                              + failure));
            });
  }

  /**
   * Asks again over TCP if records may be missing. If that fails, an answer that only might be
   * trimmed is used, unless the last one was: many networks let no DNS through over TCP.
   */
  private <T> CompletableFuture<Reply<T>> completeOverTcp(
      InetSocketAddress server, Question<T> question, Reply<T> overUdp) {
    String key = question.toString();
    boolean usable = overUdp.extent() == Reply.Extent.PERHAPS_TRIMMED && !trimmed.contains(key);
    if (overUdp.extent() == Reply.Extent.WHOLE || (usable && withoutTcp.contains(server))) {
      return completedFuture(overUdp);
    }
    return client
        .ask(server, question, Query.Mode.TCP)
        .thenApply(
            overTcp -> {
              String failure = overTcp.answer().failure();
              if (failure != null) {
                withoutTcp.add(server);
                return usable
                    ? overUdp
                    : Reply.failed("cut its answer short, and over TCP: " + failure);
              }
              if (overTcp.answer().records().size() > overUdp.answer().records().size()) {
                trimmed.add(key);
              } else {
                trimmed.remove(key);
              }
              return overTcp;
            });
  }
}
