/** The command line of the benchmarks. Each subcommand has a package of its own. */
@NullMarked
package io.evenkeel.benchmarks;

import org.jspecify.annotations.NullMarked;
