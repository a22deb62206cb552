package io.evenkeel.springcloud;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.health.Ejection;
import io.evenkeel.core.pool.UpstreamPool;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;

/**
 * The settings under {@code evenkeel}. Immutable.
 *
 * @param enabled Whether Evenkeel balances the load-balanced clients.
 * @param defaults Settings for every service.
 * @param services Settings for single services, by their names. They override the defaults.
 */
@ConfigurationProperties("evenkeel")
record EvenkeelProperties(
    @DefaultValue("true") boolean enabled,
    @DefaultValue Service defaults,
    @DefaultValue Map<String, Service> services) {
  /**
   * One service's settings. Those that are null are left as they are.
   *
   * @param balancer The strategy: least-connections (the default), adaptive, round-robin,
   *     two-choices, random or peak-ewma.
   * @param adaptiveLimit Whether the pool finds its own limit under overload, and refuses the
   *     excess quickly.
   * @param maxInFlight The most calls that one instance has at once. By default there is no limit.
   * @param queueSize How many calls may wait while every instance is at its limit. The default is
   *     1000.
   * @param queueTimeout How long a call may wait while every instance is at its limit. The default
   *     is 5s.
   * @param slowStart How long a new or recovered instance takes to get its full share.
   * @param ejection Whether an instance that fails calls is set aside for a while. The default is
   *     true.
   */
  record Service(
      @Nullable String balancer,
      @Nullable Boolean adaptiveLimit,
      @Nullable Integer maxInFlight,
      @Nullable Integer queueSize,
      @Nullable Duration queueTimeout,
      @Nullable Duration slowStart,
      @Nullable Boolean ejection) {
    void applyTo(UpstreamPool.Builder pool) {
      Optional.ofNullable(balancer).map(Balancer::named).ifPresent(pool::balancer);
      Optional.ofNullable(adaptiveLimit).ifPresent(pool::adaptiveLimit);
      Optional.ofNullable(maxInFlight).ifPresent(pool::maxInFlight);
      Optional.ofNullable(queueSize).ifPresent(pool::queueSize);
      Optional.ofNullable(queueTimeout).ifPresent(pool::queueTimeout);
      Optional.ofNullable(slowStart).ifPresent(pool::slowStart);
      Optional.ofNullable(ejection)
          .map(on -> on ? Ejection.builder().build() : Ejection.off())
          .ifPresent(pool::ejection);
    }
  }

  /** An application may have keys of its own under {@code evenkeel}, but not under these two. */
  static void requireKnownKeys(Binder binder) {
    binder.bind("evenkeel.defaults", Bindable.of(Service.class), strictly());
    binder.bind("evenkeel.services", Bindable.mapOf(String.class, Service.class), strictly());
  }

  private static BindHandler strictly() {
    return new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter());
  }

  /** Throws for a wrong value now, since a service's pool is made only at its first call. */
  void check() {
    check("defaults", defaults);
    services.forEach((name, settings) -> check("services." + name, settings));
  }

  private static void check(String key, Service settings) {
    try {
      settings.applyTo(UpstreamPool.builder("trial"));
    } catch (IllegalArgumentException wrong) {
      throw new IllegalArgumentException("evenkeel." + key + ": " + wrong.getMessage(), wrong);
    }
  }

  /** Registries such as Eureka ignore the case of a service's name. */
  void applyTo(UpstreamPool.Builder pool, String service) {
    defaults.applyTo(pool);
    services.forEach(
        (name, settings) -> {
          if (name.equalsIgnoreCase(service)) {
            settings.applyTo(pool);
          }
        });
  }
}
