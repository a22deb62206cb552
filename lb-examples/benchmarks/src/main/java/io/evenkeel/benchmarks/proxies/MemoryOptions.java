package io.evenkeel.benchmarks.proxies;

import picocli.CommandLine.Option;

/** The option of the {@code memory} subcommand alone. */
public final class MemoryOptions {
  @Option(
      names = "--small-jvm-flags",
      paramLabel = "FLAGS",
      description = "Space-separated flags for the resident size (default: ${DEFAULT-VALUE}).")
  String smallJvmFlags = "-XX:+UseSerialGC -Xms16m -Xmn6m -XX:TrimNativeHeapInterval=5000";
}
