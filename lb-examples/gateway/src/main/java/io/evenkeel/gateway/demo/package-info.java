/** What the {@code demo} command can show: its origins, its configuration and its traffic. */
@NullMarked
package io.evenkeel.gateway.demo;

import org.jspecify.annotations.NullMarked;
