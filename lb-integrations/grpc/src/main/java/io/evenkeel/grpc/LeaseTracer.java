package io.evenkeel.grpc;

import io.evenkeel.core.call.Reservation;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.upstream.LoadReport;
import io.evenkeel.core.upstream.Outcome;
import io.grpc.Attributes;
import io.grpc.ClientStreamTracer;
import io.grpc.Deadline;
import io.grpc.Metadata;
import io.grpc.Status;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Counts one stream as load from when it is created, and tells the pool how it went. */
final class LeaseTracer extends ClientStreamTracer {
  private static final Metadata.Key<byte[]> ORCA =
      Metadata.Key.of(LoadReport.HEADER + "-bin", Metadata.BINARY_BYTE_MARSHALLER);

  private final Reservation reservation;
  private final @Nullable Deadline deadline;

  // The caller's thread and the transport's both come here. Guarded by this.
  private @Nullable Lease lease;
  private boolean responded;
  private boolean closed;

  private LeaseTracer(Reservation reservation, @Nullable Deadline deadline) {
    this.reservation = reservation;
    this.deadline = deadline;
  }

  static ClientStreamTracer.Factory factory(Reservation reservation) {
    return new ClientStreamTracer.Factory() {
      @Override
      public ClientStreamTracer newClientStreamTracer(StreamInfo info, Metadata headers) {
        return new LeaseTracer(reservation, info.getCallOptions().getDeadline());
      }
    };
  }

  @Override
  public synchronized void streamCreated(Attributes transport, Metadata headers) {
    lease = closed ? null : reservation.claim().orElse(null);
  }

  @Override
  public synchronized void inboundHeaders() {
    responded = true;
    if (lease != null) {
      lease.responded();
    }
  }

  @Override
  public synchronized void inboundTrailers(Metadata trailers) {
    byte[] report = trailers.get(ORCA);
    Lease held = lease;
    if (report != null && held != null) {
      LoadReport.parse("BIN " + Base64.getEncoder().encodeToString(report))
          .ifPresent(load -> held.report(LoadReport.KEY, load));
    }
  }

  @Override
  public synchronized void streamClosed(Status status) {
    closed = true;
    reservation.cancel();
    if (lease != null) {
      lease.connected();
      lease.complete(outcomeOf(status));
    }
  }

  private Outcome outcomeOf(Status status) {
    // A stream may well be quiet until its deadline.
    Outcome late = responded ? Outcome.CANCELLED : Outcome.TIMEOUT;
    return switch (status.getCode()) {
      case DEADLINE_EXCEEDED -> late;
      // With retries on, gRPC reports a deadline that has passed as a cancellation.
      case CANCELLED -> deadline != null && deadline.isExpired() ? late : Outcome.CANCELLED;
      case UNAVAILABLE -> Outcome.UNAVAILABLE;
      case UNKNOWN, INTERNAL, DATA_LOSS -> Outcome.ERROR;
      default -> Outcome.SUCCESS; // refusing a bad request is the server's job
    };
  }
}
