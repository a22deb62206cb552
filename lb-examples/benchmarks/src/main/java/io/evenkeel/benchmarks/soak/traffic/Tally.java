package io.evenkeel.benchmarks.soak.traffic;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** What became of one client's errands. */
final class Tally {
  /** Faults cost a few errands. A gateway that refused them all would never be wrong. */
  private static final double LEAST_SUCCESS = 0.9;

  private static final int DEFECTS_NAMED = 5;

  private final String client;
  private final Map<Verdict, Long> counts = new EnumMap<>(Verdict.class);
  private final List<String> defects = new ArrayList<>();
  private long meantToSucceed;
  private long bytes;

  Tally(String client) {
    this.client = client;
  }

  synchronized void add(Errand errand, Verdict verdict) {
    counts.merge(verdict, 1L, Long::sum);
    meantToSucceed += errand.isMeantToSucceed() ? 1 : 0;
    bytes += verdict == Verdict.INTACT ? errand.order().upload() + errand.order().download() : 0;
    if (verdict.isDefect() && defects.size() < DEFECTS_NAMED) {
      defects.add(client + ": " + verdict + " " + errand);
    }
  }

  synchronized List<String> problems() {
    List<String> problems = new ArrayList<>(defects);
    long intact = counts.getOrDefault(Verdict.INTACT, 0L);
    if (intact == 0 || intact < LEAST_SUCCESS * meantToSucceed) {
      problems.add("%s: only %d of %d came through".formatted(client, intact, meantToSucceed));
    }
    return problems;
  }

  static String heading() {
    return Stream.of(Verdict.values())
            .map(verdict -> verdict.name().toLowerCase(Locale.ROOT))
            .collect(joining(" | ", "| Client | ", " | MiB intact |\n|---|"))
        + "--:|".repeat(Verdict.values().length + 1);
  }

  synchronized String row() {
    return Stream.of(Verdict.values())
        .map(verdict -> counts.getOrDefault(verdict, 0L).toString())
        .collect(joining(" | ", "| " + client + " | ", " | " + (bytes >> 20) + " |"));
  }
}
