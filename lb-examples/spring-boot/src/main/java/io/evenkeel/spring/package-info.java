/**
 * A Spring Boot service that balances its own calls and hosts a proxy, both over the same pools.
 *
 * <p>{@code Application} and {@code OrdersController} stand for the host's own code. The rest can
 * be copied as it is, starting from {@code EvenkeelConfiguration}.
 */
@NullMarked
package io.evenkeel.spring;

import org.jspecify.annotations.NullMarked;
