package io.evenkeel.springcloud;

import io.evenkeel.core.call.Failures;
import io.evenkeel.core.call.Reservation;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.pool.NoUpstreamException;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.LoadReport;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.cloud.client.loadbalancer.CompletionContext;
import org.springframework.cloud.client.loadbalancer.DefaultResponse;
import org.springframework.cloud.client.loadbalancer.EmptyResponse;
import org.springframework.cloud.client.loadbalancer.LoadBalancerLifecycle;
import org.springframework.cloud.client.loadbalancer.Request;
import org.springframework.cloud.client.loadbalancer.Response;
import org.springframework.cloud.client.loadbalancer.ResponseData;
import org.springframework.cloud.loadbalancer.core.ReactorServiceInstanceLoadBalancer;
import org.springframework.cloud.loadbalancer.core.SelectedInstanceCallback;
import org.springframework.cloud.loadbalancer.core.ServiceInstanceListSupplier;
import reactor.core.publisher.Mono;

/**
 * Chooses one service's instances by its pool, and tells the pool how each call went. Thread-safe.
 */
@SuppressWarnings("rawtypes") // Spring's interface takes a raw Request
final class PoolBalancer
    implements ReactorServiceInstanceLoadBalancer,
        LoadBalancerLifecycle<Object, Object, ServiceInstance> {
  private static final Logger LOG = LoggerFactory.getLogger(PoolBalancer.class);

  private final UpstreamPool pool;
  private final ScheduledExecutorService scheduler;
  private final ObjectProvider<ServiceInstanceListSupplier> suppliers;
  private volatile @Nullable ServiceInstanceListSupplier supplier;

  /** What the pool has. It is written under this object's lock, together with the pool. */
  private volatile Instances members = Instances.NONE;

  PoolBalancer(
      UpstreamPool pool,
      ScheduledExecutorService scheduler,
      ObjectProvider<ServiceInstanceListSupplier> suppliers) {
    this.pool = pool;
    this.scheduler = scheduler;
    this.suppliers = suppliers;
  }

  @Override
  public Mono<Response<ServiceInstance>> choose(Request request) {
    ServiceInstanceListSupplier source = supplier == null ? suppliers.getIfAvailable() : supplier;
    supplier = source;
    if (source == null) {
      return Mono.just(new EmptyResponse());
    }
    return Mono.defer(
        () -> {
          AtomicReference<@Nullable LeasedInstance> chosen = new AtomicReference<>();
          return source
              .get(request)
              .next()
              .flatMap(listed -> follow(listed, source))
              .flatMap(allowed -> lease(allowed, LeasedInstance.triedBy(request)))
              .doOnNext(chosen::set)
              .map(instance -> respond(instance, request, source))
              .defaultIfEmpty(new EmptyResponse())
              // Spring reports no end for a WebClient's call that is cancelled, but Reactor passes
              // that on.
              .doOnCancel(
                  () -> Optional.ofNullable(chosen.get()).ifPresent(LeasedInstance::cancel));
        });
  }

  /**
   * Brings the pool up to date, and returns the instances that this call may use. A list for one
   * call may be narrowed by a hint or a retry, and the other members must then keep their counts
   * and health.
   */
  @SuppressWarnings("ReferenceEquality") // Spring's cache gives the same list until it expires
  private Mono<Instances> follow(List<ServiceInstance> listed, ServiceInstanceListSupplier source) {
    Instances known = members;
    if (listed == known.listed()) {
      return Mono.just(known);
    }
    Instances allowed = Instances.of(listed);
    if (allowed.hasAddressesOf(known)) {
      update(allowed);
      return Mono.just(allowed);
    }
    return source
        .get()
        .next()
        .defaultIfEmpty(listed)
        .map(
            all -> {
              Instances whole = all == members.listed() ? members : Instances.of(all);
              update(
                  whole.byUpstream().keySet().containsAll(allowed.byUpstream().keySet())
                      ? whole
                      : allowed);
              return allowed;
            });
  }

  @SuppressWarnings("ReferenceEquality") // comparing the lists would cost as much as the update
  private synchronized void update(Instances next) {
    if (next != members) {
      pool.update(next.members());
      members = next;
    }
  }

  @SuppressWarnings("ReferenceEquality") // the usual call may use every member
  private Mono<LeasedInstance> lease(Instances allowed, Set<Upstream> tried) {
    LeaseRequest wanted = LeaseRequest.any();
    // A dead member has nothing in flight, so a retry would go straight back to it.
    if (!tried.isEmpty()
        && pool.members().stream()
            .anyMatch(
                member ->
                    member.isUsable()
                        && !tried.contains(member.upstream())
                        && allowed.byUpstream().containsKey(member.upstream()))) {
      for (Upstream member : tried) {
        wanted = wanted.avoiding(member);
      }
    }
    Instances known = members;
    if (allowed != known) {
      for (Upstream member : known.members()) {
        wanted = allowed.byUpstream().containsKey(member) ? wanted : wanted.avoiding(member);
      }
    }
    return Mono.fromFuture(pool.acquire(wanted, scheduler))
        .doOnDiscard(Lease.class, Lease::close)
        .flatMap(lease -> Mono.justOrEmpty(instanceOf(lease, allowed, tried)))
        .onErrorResume(
            NoUpstreamException.class,
            none -> {
              LOG.debug("No instance can take a call: {}", none.getMessage());
              return Mono.empty();
            });
  }

  /** The member may have joined while the call waited in the queue. */
  private @Nullable LeasedInstance instanceOf(Lease lease, Instances allowed, Set<Upstream> tried) {
    ServiceInstance instance =
        allowed
            .byUpstream()
            .getOrDefault(lease.upstream(), members.byUpstream().get(lease.upstream()));
    if (instance == null) {
      lease.close();
      return null;
    }
    return new LeasedInstance(instance, Reservation.of(pool, lease, scheduler), tried);
  }

  @SuppressWarnings("ReferenceEquality") // it is that one constant
  private static Response<ServiceInstance> respond(
      LeasedInstance instance, @Nullable Request request, ServiceInstanceListSupplier source) {
    if (request == null || request == REQUEST) {
      instance.cancel(); // a bare choose(), after which no callback may come
    }
    if (source instanceof SelectedInstanceCallback callback) {
      callback.selectedServiceInstance(instance.instance);
    }
    return new DefaultResponse(instance);
  }

  @Override
  public void onStart(Request<Object> request) {}

  @Override
  public void onStartRequest(Request<Object> request, Response<ServiceInstance> response) {
    LeasedInstance instance = LeasedInstance.in(response);
    if (instance != null) {
      instance.onCallStarted();
    }
  }

  @Override
  public void onComplete(CompletionContext<Object, ServiceInstance, Object> call) {
    LeasedInstance instance = LeasedInstance.in(call.getLoadBalancerResponse());
    if (instance != null) {
      instance.onCallEnded().ifPresent(lease -> complete(lease, call));
    }
  }

  /** Spring calls any response a success, a 503 too. */
  private static void complete(
      Lease lease, CompletionContext<Object, ServiceInstance, Object> call) {
    if (call.getThrowable() != null) {
      Failures.complete(lease, call.getThrowable());
    } else if (call.getClientResponse() instanceof ResponseData response
        && response.getHttpStatus() != null) {
      String report =
          response.getHeaders() == null ? null : response.getHeaders().getFirst(LoadReport.HEADER);
      Optional.ofNullable(report)
          .flatMap(LoadReport::parse)
          .ifPresent(load -> lease.report(LoadReport.KEY, load));
      lease.complete(Outcome.ofHttpStatus(response.getHttpStatus().value()));
    } else {
      lease.complete(
          call.status() == CompletionContext.Status.SUCCESS ? Outcome.SUCCESS : Outcome.CANCELLED);
    }
  }
}
