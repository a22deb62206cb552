package io.evenkeel.netty.dns;

import io.evenkeel.core.upstream.Upstream;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One member for each address of a name. */
final class AddressSource implements Source {
  private final String name;
  private final int port;
  private final Host host;

  AddressSource(String name, int port) {
    this.name = name;
    this.port = port;
    this.host = new Host(name);
  }

  @Override
  public CompletableFuture<List<Upstream>> refresh(Round round) {
    return host.refresh(round)
        .thenApply(
            addresses -> addresses.stream().map(it -> Source.member(name, it, port)).toList());
  }
}
