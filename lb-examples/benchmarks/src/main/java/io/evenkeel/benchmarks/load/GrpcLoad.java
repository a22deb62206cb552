package io.evenkeel.benchmarks.load;

import io.evenkeel.benchmarks.machine.Program;
import io.evenkeel.benchmarks.machine.Sandbox;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;

/** Unary gRPC calls over HTTP/2 without TLS, several at a time on each connection. */
public record GrpcLoad(H2load client) implements LoadGenerator {
  /** A message of 120 bytes in gRPC's framing, which is both the request and the response. */
  public static final String MESSAGE = "\0\0\0\0" + (char) 120 + "x".repeat(120);

  private static final String MESSAGE_FILE = "message";

  @Override
  public Program program() {
    return client.program();
  }

  @Override
  public String version(Sandbox sandbox) throws IOException, InterruptedException {
    return client.version(sandbox);
  }

  @Override
  public void prepare(Sandbox sandbox) throws IOException, InterruptedException {
    sandbox.write(MESSAGE_FILE, MESSAGE);
  }

  @Override
  public List<String> command(URI url, Duration duration) {
    return client.command(
        url,
        duration,
        List.of("-d", MESSAGE_FILE, "-H", "content-type: application/grpc", "-H", "te: trailers"));
  }

  @Override
  public long answeredRequests(String output) {
    return H2loadReport.answeredCalls(output, MESSAGE.length());
  }
}
