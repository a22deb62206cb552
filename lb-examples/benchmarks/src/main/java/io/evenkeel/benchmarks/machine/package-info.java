/**
 * What a benchmark needs of a Linux machine: programs, cores, ports, processes and their CPU time.
 */
@NullMarked
package io.evenkeel.benchmarks.machine;

import org.jspecify.annotations.NullMarked;
