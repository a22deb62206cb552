package io.evenkeel.springcloud;

import io.evenkeel.core.call.Reservation;
import io.evenkeel.core.pool.Lease;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.cloud.client.loadbalancer.Response;

/** The instance that was chosen for a call, with that call's lease. Thread-safe. */
final class LeasedInstance implements ServiceInstance {
  final ServiceInstance instance;

  private final Reservation reservation;

  /** An application may choose once and then make several calls, even at the same time. */
  private final Queue<Lease> open = new ConcurrentLinkedQueue<>();

  LeasedInstance(ServiceInstance instance, Reservation reservation) {
    this.instance = instance;
    this.reservation = reservation;
  }

  static @Nullable LeasedInstance in(@Nullable Response<?> response) {
    return response != null
            && response.hasServer()
            && response.getServer() instanceof LeasedInstance leased
        ? leased
        : null;
  }

  void onCallStarted() {
    reservation.claim().ifPresent(open::add);
  }

  /** The lease of a call that has ended. A client that retries reports more ends than starts. */
  Optional<Lease> onCallEnded() {
    return Optional.ofNullable(open.poll()).or(reservation::claim);
  }

  void cancel() {
    reservation.cancel();
    for (Lease lease; (lease = open.poll()) != null; ) {
      lease.close();
    }
  }

  @Override
  public String getInstanceId() {
    return instance.getInstanceId();
  }

  @Override
  public String getServiceId() {
    return instance.getServiceId();
  }

  @Override
  public String getHost() {
    return instance.getHost();
  }

  @Override
  public int getPort() {
    return instance.getPort();
  }

  @Override
  public boolean isSecure() {
    return instance.isSecure();
  }

  @Override
  public URI getUri() {
    return instance.getUri();
  }

  @Override
  public Map<String, String> getMetadata() {
    return instance.getMetadata();
  }

  @Override
  public String getScheme() {
    return instance.getScheme();
  }

  @Override
  public String toString() {
    return instance.toString();
  }

  @Override
  public int hashCode() {
    return instance.hashCode();
  }

  /** On a retry, Spring takes the instance that failed out of the registry's list by this. */
  @Override
  public boolean equals(@Nullable Object other) {
    return instance.equals(other instanceof LeasedInstance leased ? leased.instance : other);
  }
}
