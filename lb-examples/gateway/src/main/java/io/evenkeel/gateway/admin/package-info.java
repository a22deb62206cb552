/** The admin listener's routes. */
@NullMarked
package io.evenkeel.gateway.admin;

import org.jspecify.annotations.NullMarked;
