/** One small echo server in each I/O model. Each runs as a process of its own. */
@NullMarked
package io.evenkeel.benchmarks.echo;

import org.jspecify.annotations.NullMarked;
