/**
 * The gateway as a process: command line, signals and log. Every feature of the traffic path is the
 * library's; {@code config} only maps a file onto its builders.
 */
@NullMarked
package io.evenkeel.gateway;

import org.jspecify.annotations.NullMarked;
