/**
 * Several processes behind the same ports. A {@code Supervisor} keeps a {@code WorkerProcess} in
 * each {@code Slot}, and sends {@code Command}s over a {@code Link} to the {@code Worker} inside
 * it.
 */
@NullMarked
package io.evenkeel.gateway.workers;

import org.jspecify.annotations.NullMarked;
