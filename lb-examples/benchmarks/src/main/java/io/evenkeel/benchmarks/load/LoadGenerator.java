package io.evenkeel.benchmarks.load;

import io.evenkeel.benchmarks.machine.BenchmarkException;
import io.evenkeel.benchmarks.machine.Program;
import io.evenkeel.benchmarks.machine.Sandbox;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A program that sends requests as fast as they are answered. */
public interface LoadGenerator {
  Program program();

  String version(Sandbox sandbox) throws IOException, InterruptedException;

  /** Writes the files that its command reads. */
  default void prepare(Sandbox sandbox) throws IOException, InterruptedException {}

  /** The headers without which a proxy would refuse a request. */
  default Map<String, String> credentials() {
    return Map.of();
  }

  /** The command that loads the URL from one thread for a whole number of seconds. */
  List<String> command(URI url, Duration duration);

  /**
   * How many requests the command's output says were answered.
   *
   * @throws BenchmarkException if any failed, or none was answered
   */
  long answeredRequests(String output);
}
