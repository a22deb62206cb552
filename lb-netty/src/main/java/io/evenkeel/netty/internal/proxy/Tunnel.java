package io.evenkeel.netty.internal.proxy;

import io.evenkeel.netty.internal.access.Recorder;
import io.evenkeel.netty.internal.channel.OpenClients;
import io.evenkeel.netty.internal.channel.Sockets;
import io.evenkeel.netty.internal.stream.Cause;
import io.evenkeel.netty.internal.stream.Relay;
import io.evenkeel.netty.internal.stream.ServerStream;
import io.evenkeel.netty.internal.upstream.Attempt;
import io.netty.channel.Channel;
import java.util.function.Consumer;

/** An upgraded connection. It takes the HTTP connection's place among the proxy's open clients. */
final class Tunnel implements OpenClients.Client, Relay.Listener {
  private final ServerStream client;
  private final Relay relay;
  private final OpenClients clients;
  private final Recorder recorder;
  private final Consumer<Cause> onEnd;

  Tunnel(
      ServerStream client,
      long idleNanos,
      OpenClients clients,
      Recorder recorder,
      Consumer<Cause> onEnd) {
    this.client = client;
    this.clients = clients;
    this.recorder = recorder;
    this.onEnd = onEnd;
    this.relay = new Relay(client.channel().eventLoop(), idleNanos, client.ledger().budget(), this);
  }

  /** Call once the 101 has been written to the client. */
  void open(Attempt attempt) {
    clients.addSuccessor(this);
    if (client.upgrade(relay.clientLeg())) {
      attempt.beginTunnel(relay.upstreamLeg());
      relay.start();
    } else {
      Sockets.reset(channel());
      onRelayEnd(Cause.CANCELLED, 0, 0);
    }
  }

  long nanosSinceProgress() {
    return relay.hasStarted() ? relay.nanosSinceProgress() : 0;
  }

  @Override
  public void onRelayEnd(Cause cause, long bytesFromClient, long bytesFromUpstream) {
    recorder.received(bytesFromClient);
    recorder.sent(bytesFromUpstream);
    onEnd.accept(cause);
    clients.remove(this);
  }

  @Override
  public Channel channel() {
    return client.channel();
  }

  @Override
  public void drain() {
    // A byte stream has no point at which it is known to be between requests.
  }

  @Override
  public void abort() {
    if (relay.hasStarted()) {
      relay.abort(Cause.CANCELLED);
    }
  }
}
