package io.evenkeel.netty.ingress;

import io.evenkeel.netty.internal.channel.AddressRanges;
import io.evenkeel.netty.internal.ingress.IngressPipeline;
import io.evenkeel.netty.tls.ServerTls;
import org.jspecify.annotations.Nullable;

/** Gives the internal pipeline its public type, so that the pipeline need not know that type. */
final class DefaultIngress extends IngressPipeline implements Ingress {
  DefaultIngress(
      @Nullable ServerTls tls,
      AddressRanges proxies,
      @Nullable AddressRanges allowed,
      AddressRanges denied,
      int maxConnections) {
    super(tls, proxies, allowed, denied, maxConnections);
  }
}
