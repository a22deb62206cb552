package io.evenkeel.benchmarks.load;

import io.evenkeel.benchmarks.machine.Program;
import io.evenkeel.benchmarks.machine.Sandbox;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** HTTP/1.1 on kept-alive connections. */
public record Wrk(int connections) implements LoadGenerator {
  /** With the Host that wrk adds, five fields: a bare request would flatter a slow parser. */
  private static final List<String> FIELDS =
      List.of(
          "User-Agent: Mozilla/5.0 (X11; Linux x86_64) lb-benchmarks",
          "Accept: application/json, text/plain, */*",
          "Accept-Encoding: gzip, deflate, br",
          "Accept-Language: en-US,en;q=0.9");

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
    FIELDS.forEach(field -> command.addAll(List.of("-H", field)));
    command.add(url.toString());
    return command;
  }

  @Override
  public long answeredRequests(String output) {
    return WrkReport.answeredRequests(output);
  }
}
