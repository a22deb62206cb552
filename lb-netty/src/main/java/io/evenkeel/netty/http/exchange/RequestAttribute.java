package io.evenkeel.netty.http.exchange;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.upstream.Key;

/**
 * How an application's own handler attaches a value to a request. It fires this as a user event,
 * just before it passes on the request's head:
 *
 * <pre>{@code
 * ctx.fireUserEventTriggered(RequestAttribute.of(TENANT, tenant));
 * ctx.fireChannelRead(request);
 * }</pre>
 *
 * <p>Immutable.
 *
 * @param <T> the type of the value
 */
public final class RequestAttribute<T> {
  private final Key<T> key;
  private final T value;

  private RequestAttribute(Key<T> key, T value) {
    this.key = requireNonNull(key);
    this.value = requireNonNull(value);
  }

  /** The value, for {@link Exchange#attribute} and the pool's strategy. */
  public static <T> RequestAttribute<T> of(Key<T> key, T value) {
    return new RequestAttribute<>(key, value);
  }

  /** What the value is attached under. */
  public Key<T> key() {
    return key;
  }

  /** The value. */
  public T value() {
    return value;
  }
}
