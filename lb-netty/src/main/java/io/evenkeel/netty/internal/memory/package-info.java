/**
 * Counts the memory that is held for peers, and frees some when too much is.
 *
 * <p>Whatever holds bytes reports them to its own {@code Account}. Each event loop's {@code Ledger}
 * adds up its accounts without locking, and passes large changes on to the {@code Budget}, which
 * all loops share. The share of the budget in use is the {@code Pressure}, and every reaction to a
 * shortage follows from that one value.
 */
@NullMarked
package io.evenkeel.netty.internal.memory;

import org.jspecify.annotations.NullMarked;
