package io.evenkeel.benchmarks.iomodels;

import io.evenkeel.benchmarks.report.Cells;

/** What became of one server at one number of connections. */
sealed interface Reading {
  /** What the table and the chart say of it. */
  String label();

  record Served(double microsPerEcho, long residentBytes) implements Reading {
    @Override
    public String label() {
      return "%s µs, %s MiB"
          .formatted(Cells.number(microsPerEcho, 1), Cells.number(residentBytes / 1048576.0, 0));
    }
  }

  record NotServed(String label) implements Reading {}
}
