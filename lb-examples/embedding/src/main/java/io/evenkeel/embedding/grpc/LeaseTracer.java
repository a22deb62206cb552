package io.evenkeel.embedding.grpc;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.upstream.Outcome;
import io.grpc.ClientStreamTracer;
import io.grpc.Metadata;
import io.grpc.Status;

/** Tells a lease how its stream went. */
final class LeaseTracer extends ClientStreamTracer.Factory {
  private final Lease lease;

  LeaseTracer(Lease lease) {
    this.lease = lease;
  }

  @Override
  public ClientStreamTracer newClientStreamTracer(
      ClientStreamTracer.StreamInfo info, Metadata headers) {
    return new ClientStreamTracer() {
      private volatile boolean responded;

      @Override
      public void inboundHeaders() {
        responded = true;
        lease.responded();
      }

      @Override
      public void streamClosed(Status status) {
        lease.complete(
            switch (status.getCode()) {
              case CANCELLED -> Outcome.CANCELLED;
              case UNAVAILABLE -> Outcome.UNAVAILABLE;
              // A stream may well be quiet until its deadline.
              case DEADLINE_EXCEEDED -> responded ? Outcome.CANCELLED : Outcome.TIMEOUT;
              case UNKNOWN, INTERNAL, DATA_LOSS -> Outcome.ERROR;
              default -> Outcome.SUCCESS; // refusing a bad request is the server's job
            });
      }
    };
  }
}
