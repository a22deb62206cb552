package io.evenkeel.grpc;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.pool.UpstreamPool;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The policy's part of a service config. What that leaves out is null, and stays as the pool was
 * made. Unknown keys are ignored, as gRPC asks, since a config may be meant for newer clients too.
 */
record PolicyConfig(
    @Nullable String balancer, @Nullable Boolean adaptiveLimit, @Nullable Double maxInFlight) {
  static final PolicyConfig EMPTY = new PolicyConfig(null, null, null);

  static PolicyConfig of(Map<String, ?> json) {
    PolicyConfig config =
        new PolicyConfig(
            read(json, "balancer", String.class),
            read(json, "adaptiveLimit", Boolean.class),
            read(json, "maxInFlight", Double.class));
    if (config.maxInFlight != null && (config.maxInFlight < 1 || config.maxInFlight % 1 != 0)) {
      throw new IllegalArgumentException("maxInFlight must be a whole number from 1 up");
    }
    config.applyTo(UpstreamPool.builder("trial"));
    return config;
  }

  private static <T> @Nullable T read(Map<String, ?> json, String key, Class<T> type) {
    Object value = json.get(key);
    if (value != null && !type.isInstance(value)) {
      throw new IllegalArgumentException(
          key
              + " must be a "
              + (type == Double.class ? "number" : type.getSimpleName().toLowerCase(Locale.ROOT)));
    }
    return type.cast(value);
  }

  UpstreamPool.Builder applyTo(UpstreamPool.Builder pool) {
    if (balancer != null) {
      pool.balancer(Balancer.named(balancer));
    }
    if (adaptiveLimit != null) {
      pool.adaptiveLimit(adaptiveLimit);
    }
    if (maxInFlight != null) {
      pool.maxInFlight(maxInFlight.intValue());
    }
    return pool;
  }
}
