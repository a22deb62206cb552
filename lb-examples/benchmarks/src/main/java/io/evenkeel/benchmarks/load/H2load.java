package io.evenkeel.benchmarks.load;

import io.evenkeel.benchmarks.machine.Program;
import io.evenkeel.benchmarks.machine.Sandbox;
import io.evenkeel.benchmarks.tls.Tls;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** HTTP/2 over TLS, with several streams open on each connection. */
public record H2load(int connections, int streams) implements LoadGenerator {
  @Override
  public Program program() {
    return new Program("h2load", "nghttp2-client");
  }

  @Override
  public String version(Sandbox sandbox) throws IOException, InterruptedException {
    return sandbox.versionFrom(program().path(), "--version");
  }

  @Override
  public List<String> command(URI url, Duration duration) {
    List<String> arguments = new ArrayList<>(RequestFields.asArguments());
    // h2load overrides the suites in OpenSSL's configuration.
    arguments.add("--tls13-ciphers=" + Tls.CIPHER);
    return command(url, duration, arguments);
  }

  List<String> command(URI url, Duration duration, List<String> arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                program().path(),
                "-t1",
                "-c" + connections,
                "-m" + streams,
                "-D" + duration.toSeconds()));
    command.addAll(arguments);
    command.add(url.toString());
    return command;
  }

  @Override
  public long answeredRequests(String output) {
    return H2loadReport.answeredRequests(output);
  }
}
