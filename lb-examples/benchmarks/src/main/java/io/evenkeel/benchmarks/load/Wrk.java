package io.evenkeel.benchmarks.load;

import io.evenkeel.benchmarks.machine.Program;
import io.evenkeel.benchmarks.machine.Sandbox;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** HTTP/1.1. */
public record Wrk(int connections, boolean keepAlive) implements LoadGenerator {
  public static Wrk keepingAlive(int connections) {
    return new Wrk(connections, true);
  }

  public static Wrk reconnecting(int connections) {
    return new Wrk(connections, false);
  }

  @Override
  public Program program() {
    return new Program("wrk", "wrk");
  }

  @Override
  public String version(Sandbox sandbox) throws IOException, InterruptedException {
    return sandbox.versionFrom(program().path(), "-v");
  }

  @Override
  public List<String> command(URI url, Duration duration) {
    List<String> command =
        new ArrayList<>(
            List.of(
                program().path(), "-t1", "-c" + connections, "-d" + duration.toSeconds() + "s"));
    command.addAll(RequestFields.asArguments());
    if (!keepAlive) {
      command.addAll(List.of("-H", "Connection: close"));
    }
    command.add(url.toString());
    return command;
  }

  @Override
  public long answeredRequests(String output) {
    return WrkReport.answeredRequests(output);
  }
}
