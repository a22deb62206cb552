/** The state machines behind the health settings. Not API. */
@NullMarked
package io.evenkeel.core.health.internal;

import org.jspecify.annotations.NullMarked;
