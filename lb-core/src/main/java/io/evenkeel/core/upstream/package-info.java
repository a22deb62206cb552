/**
 * The value types that all other packages use.
 *
 * <p>An {@link io.evenkeel.core.upstream.Upstream} says where a server is and how much traffic it
 * should get. Once a pool holds it, a {@link io.evenkeel.core.upstream.Member} shows how it is
 * doing. Each piece of work sent to it ends in an {@link io.evenkeel.core.upstream.Outcome}.
 */
@NullMarked
package io.evenkeel.core.upstream;

import org.jspecify.annotations.NullMarked;
