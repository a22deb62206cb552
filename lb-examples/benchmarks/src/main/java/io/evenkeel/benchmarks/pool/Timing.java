package io.evenkeel.benchmarks.pool;

/** The cost of one operation. The floor has no strategy, and no members that matter. */
record Timing(
    String strategy, int members, int threads, boolean mostlyDown, double nanos, double bytes) {}
