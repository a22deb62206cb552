package io.evenkeel.springcloud;

import static java.util.stream.Collectors.toUnmodifiableSet;

import io.evenkeel.core.call.Reservation;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.upstream.Upstream;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.cloud.client.loadbalancer.Request;
import org.springframework.cloud.client.loadbalancer.RequestDataContext;
import org.springframework.cloud.client.loadbalancer.Response;

/** The instance that was chosen for a call, with that call's lease. Thread-safe. */
final class LeasedInstance implements ServiceInstance {
  final ServiceInstance instance;

  /** The members that this call has been sent to, this one included. */
  final Set<Upstream> tried;

  private final Reservation reservation;

  /** An application may choose once and then make several calls, even at the same time. */
  private final Queue<Lease> open = new ConcurrentLinkedQueue<>();

  LeasedInstance(ServiceInstance instance, Reservation reservation, Set<Upstream> triedBefore) {
    this.tried =
        Stream.concat(triedBefore.stream(), Stream.of(reservation.upstream()))
            .collect(toUnmodifiableSet());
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

  /**
   * Spring Cloud Gateway's retries say nothing of the attempts before, but the exchange still holds
   * the last choice.
   */
  static Set<Upstream> triedBy(@Nullable Request<?> request) {
    if (request != null
        && request.getContext() instanceof RequestDataContext context
        && context.getClientRequest() != null
        && context.getClientRequest().getAttributes() != null) {
      for (Object attribute : context.getClientRequest().getAttributes().values()) {
        LeasedInstance before = attribute instanceof Response<?> response ? in(response) : null;
        if (before != null) {
          return before.tried;
        }
      }
    }
    return Set.of();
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
