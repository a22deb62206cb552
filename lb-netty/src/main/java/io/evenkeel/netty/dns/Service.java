package io.evenkeel.netty.dns;

import io.evenkeel.core.upstream.Upstream;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.dns.DefaultDnsRecordDecoder;
import java.net.InetAddress;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** One SRV record. The target ends in a dot. */
record Service(int priority, int weight, int port, String target) {
  /** Of two records that lead to one address, the first in this order counts. */
  static final Comparator<Service> BEST_FIRST =
      Comparator.comparingInt(Service::priority)
          .thenComparing(Service::weight, Comparator.reverseOrder())
          .thenComparing(Service::target)
          .thenComparingInt(Service::port);

  /**
   * Weights are scaled up, so that a weight of 0 can get the very small share that RFC 2782 gives
   * it.
   */
  private static final int WEIGHT_SCALE = 10;

  static Service decode(ByteBuf data) {
    return new Service(
        data.readUnsignedShort(),
        data.readUnsignedShort(),
        data.readUnsignedShort(),
        Names.canonical(DefaultDnsRecordDecoder.decodeName(data)) + ".");
  }

  /** False for the target ".", which says that there is no such service. */
  boolean isUsable() {
    return port > 0 && Names.isValid(target);
  }

  /** Makes a member for each of the target's addresses. They share the target's weight. */
  Stream<Upstream> members(List<InetAddress> addresses) {
    return addresses.stream()
        .map(
            address ->
                Source.member(target, address, port)
                    .withWeight(Math.max(1, weight * WEIGHT_SCALE / addresses.size()))
                    .withPriority(priority));
  }
}
