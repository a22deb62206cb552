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
      @Override
      public void inboundHeaders() {
        lease.responded();
      }

      @Override
      public void streamClosed(Status status) {
        lease.complete(
            switch (status.getCode()) {
              case CANCELLED -> Outcome.CANCELLED;
              case UNAVAILABLE -> Outcome.UNAVAILABLE;
              case DEADLINE_EXCEEDED -> Outcome.TIMEOUT;
              case UNKNOWN, INTERNAL, DATA_LOSS -> Outcome.ERROR;
              default -> Outcome.SUCCESS; // refusing a bad request is the server's job
            });
      }
    };
  }
}
