/**
 * Workarounds for faults in Netty.
 *
 * <p>Each class works around one behaviour and describes it, so that the class can be deleted once
 * Netty no longer needs it. Not API.
 */
@NullMarked
package io.evenkeel.netty.internal.channel.workaround;

import org.jspecify.annotations.NullMarked;
