package io.evenkeel.netty.dns;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The addresses of one name: from the hosts file, or else from DNS. */
final class Host {
  /** How often the hosts file is read again, in seconds. It has no TTL, and reading it is cheap. */
  private static final long HOSTS_FILE_TTL = 5;

  private final String name;
  private final KnownRecords<InetAddress> records;

  Host(String name) {
    this.name = name;
    this.records = new KnownRecords<>(name, Host::decode);
  }

  CompletableFuture<List<InetAddress>> refresh(Round round) {
    List<InetAddress> listed =
        round.families.stream()
            .flatMap(family -> round.environment.listed(name, family).stream())
            .toList();
    if (listed.isEmpty()) {
      return records.refresh(round, round.families).thenApply(Host::ordered);
    }
    round.families.forEach(
        family -> records.override(family, round.environment.listed(name, family)));
    round.expiresWithin(HOSTS_FILE_TTL);
    return completedFuture(ordered(listed));
  }

  /**
   * Sorts the addresses, because servers rotate their answers and that must not look like a change.
   */
  private static List<InetAddress> ordered(List<InetAddress> addresses) {
    return addresses.stream()
        .distinct()
        .sorted(Comparator.comparing(InetAddress::getAddress, Arrays::compareUnsigned))
        .toList();
  }

  private static InetAddress decode(ByteBuf data) {
    try {
      return InetAddress.getByAddress(ByteBufUtil.getBytes(data));
    } catch (UnknownHostException wrongLength) {
      throw new UncheckedIOException(wrongLength);
    }
  }
}
