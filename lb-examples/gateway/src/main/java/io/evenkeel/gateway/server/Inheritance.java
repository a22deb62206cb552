package io.evenkeel.gateway.server;

import io.evenkeel.gateway.admin.Drain;
import io.evenkeel.gateway.config.Bind;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.unix.FileDescriptor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/**
 * What a starting process gets from the gateway that it replaces.
 *
 * @param share which of the {@code heirs} processes this is, from 0
 */
public record Inheritance(List<Loan> loans, List<Drain> drains, int share, int heirs) {
  public static final Inheritance NONE = new Inheritance(List.of(), List.of(), 0, 1);

  private static final String LOAN = "loan ";
  private static final String DRAIN = "drain ";

  public List<String> encode() {
    return Stream.concat(
            loans.stream().map(loan -> LOAN + loan.encode()),
            drains.stream().map(drain -> DRAIN + drain.encode()))
        .toList();
  }

  public static Inheritance decode(List<String> lines, int share, int heirs) {
    return new Inheritance(
        after(LOAN, lines).map(Loan::decode).toList(),
        after(DRAIN, lines).map(Drain::decode).toList(),
        share,
        heirs);
  }

  private static Stream<String> after(String word, List<String> lines) {
    return lines.stream()
        .filter(line -> line.startsWith(word))
        .map(line -> line.substring(word.length()));
  }

  /** Whether one of the sockets listens there. */
  public boolean has(Bind bind) {
    String key = Port.identity(bind);
    return loans.stream().anyMatch(loan -> loan.keys().contains(key));
  }

  /**
   * Blocks, and returns this process's sockets by their keys. Old workers had a socket each, and
   * the kernel goes on sending clients to all of those, so each must get an heir.
   */
  Map<String, List<FileDescriptor>> fetch(EventLoopGroup group) {
    Map<String, List<FileDescriptor>> all = new HashMap<>();
    for (Loan loan : loans) {
      List<FileDescriptor> sockets = loan.fetch(group);
      for (int at = 0; at < sockets.size(); at++) {
        all.computeIfAbsent(loan.keys().get(at), key -> new ArrayList<>()).add(sockets.get(at));
      }
    }
    all.replaceAll((key, sockets) -> ownAmong(sockets));
    return all;
  }

  private List<FileDescriptor> ownAmong(List<FileDescriptor> sockets) {
    List<FileDescriptor> own = new ArrayList<>();
    for (int at = 0; at < sockets.size(); at++) {
      if (at % heirs == share || at == share % sockets.size()) {
        own.add(sockets.get(at));
      } else {
        close(sockets.get(at));
      }
    }
    return own;
  }

  static void close(FileDescriptor socket) {
    IOUtils.closeQuietly(socket::close);
  }
}
