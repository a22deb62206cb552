package io.evenkeel.netty.dns;

import io.evenkeel.core.internal.IpLiterals;
import io.evenkeel.core.upstream.Upstream;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Turns lookups into members, and remembers the last good answers. Confined to one event loop. */
interface Source {
  /** The members as they are best known after the round's lookups, in a stable order. */
  CompletableFuture<List<Upstream>> refresh(Round round);

  static Upstream member(String name, InetAddress address, int port) {
    return Upstream.of(IpLiterals.format(address), port)
        .withLabel(Upstream.HOST_NAME, Names.canonical(name));
  }
}
