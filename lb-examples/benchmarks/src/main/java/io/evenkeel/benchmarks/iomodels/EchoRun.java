package io.evenkeel.benchmarks.iomodels;

import io.evenkeel.benchmarks.client.Clients;
import io.evenkeel.benchmarks.client.Dialogue;
import io.evenkeel.benchmarks.echo.EchoServer;
import io.evenkeel.benchmarks.echo.Model;
import io.evenkeel.benchmarks.machine.BenchmarkException;
import io.evenkeel.benchmarks.machine.Child;
import io.evenkeel.benchmarks.report.Cells;
import io.evenkeel.benchmarks.report.Quartiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Takes one echo server through ever more connections. */
record EchoRun(Model model, Child server, IoModelsOptions options, PrintWriter progress) {
  static final List<Integer> SIZES = List.of(100, 1000, 8000);
  static final int ACTIVE = 10;
  static final int MESSAGE_BYTES = 64;

  private static final Duration ROUND = Duration.ofSeconds(1);
  private static final Duration STALL = Duration.ofSeconds(2);

  /** One reading for each of the sizes. */
  List<Reading> readings() throws IOException, InterruptedException {
    String line = server.awaitLine(EchoServer.LISTENING, EchoServer.UNAVAILABLE);
    if (line.startsWith(EchoServer.UNAVAILABLE)) {
      return filledUp(List.of(), line.substring(EchoServer.UNAVAILABLE.length()));
    }
    int port = Integer.parseInt(line.substring(EchoServer.LISTENING.length()));
    var address = new InetSocketAddress(EchoServer.HOST, port);
    List<Reading> readings = new ArrayList<>();
    try (Clients clients = new Clients(address, Dialogue.echo(MESSAGE_BYTES))) {
      for (int size : SIZES) {
        while (clients.size() < Math.min(size, model.capacity())) {
          clients.addServed();
        }
        if (clients.size() < size) {
          requireStall(clients);
          return filledUp(readings, "serves only " + model.capacity());
        }
        int warmUp =
            readings.isEmpty() ? options.warmUpSeconds : Math.min(1, options.warmUpSeconds);
        clients.saturate(ACTIVE, Duration.ofSeconds(warmUp));
        readings.add(measure(clients));
      }
    }
    return readings;
  }

  /** The table reports the stall, so it has to be seen. */
  private void requireStall(Clients clients) throws IOException {
    if (clients.addIfServedWithin(STALL)) {
      throw new BenchmarkException("it served more connections than it has threads");
    }
  }

  private Reading measure(Clients clients) throws IOException, InterruptedException {
    List<Double> rounds = new ArrayList<>();
    for (int round = 0; round < options.rounds; round++) {
      rounds.add(server.microsEach(() -> clients.saturate(ACTIVE, ROUND)));
    }
    double micros = Quartiles.of(rounds).median();
    progress.printf(
        "io-models: %s, %d connections  %s us%n",
        model.title(), clients.size(), Cells.number(micros, 1));
    return new Reading.Served(micros, server.peakResidentBytes());
  }

  private List<Reading> filledUp(List<Reading> readings, String reason) {
    progress.printf("io-models: %s: %s%n", model.title(), reason);
    List<Reading> all = new ArrayList<>(readings);
    all.addAll(Collections.nCopies(SIZES.size() - all.size(), new Reading.NotServed(reason)));
    return all;
  }
}
