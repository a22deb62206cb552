/** Carries connections through the four stages, and parks those that wait for their client. */
@NullMarked
package io.evenkeel.origin.connection;

import org.jspecify.annotations.NullMarked;
