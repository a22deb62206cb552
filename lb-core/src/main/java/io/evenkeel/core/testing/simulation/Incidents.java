package io.evenkeel.core.testing.simulation;

import io.evenkeel.core.internal.Checks;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The periods in which a server is slow, paused or down. They are sorted and do not overlap.
 * Immutable.
 */
final class Incidents {
  static final Incidents NONE = new Incidents(List.of());

  private record Incident(long start, long end, double speed, boolean refuses) {}

  private final List<Incident> incidents;

  private Incidents(List<Incident> incidents) {
    this.incidents = incidents;
  }

  Incidents plus(Duration at, Duration length, double speed, boolean refuses) {
    long start = Checks.notNegative("an incident's start", at).toNanos();
    long end = start + Checks.positive("an incident's length", length).toNanos();
    if (incidents.stream().anyMatch(other -> other.start < end && start < other.end)) {
      throw new IllegalArgumentException("a server's incidents must not overlap");
    }
    return new Incidents(
        Stream.concat(incidents.stream(), Stream.of(new Incident(start, end, speed, refuses)))
            .sorted(Comparator.comparingLong(Incident::start))
            .toList());
  }

  boolean refusesAt(long time) {
    for (Incident incident : incidents) {
      if (incident.refuses && incident.start <= time && time < incident.end) {
        return true;
      }
    }
    return false;
  }

  /** Returns the time at which work ends, given its start and its duration at full speed. */
  long finish(long start, long work) {
    long time = start;
    long left = work;
    for (Incident incident : incidents) {
      if (incident.end <= time) {
        continue;
      }
      if (time + left <= incident.start) {
        break;
      }
      left -= Math.max(0, incident.start - time);
      time = Math.max(time, incident.start);
      long possible = (long) ((incident.end - time) * incident.speed);
      if (left < possible) {
        return time + (long) (left / incident.speed);
      }
      left -= possible;
      time = incident.end;
    }
    return time + left;
  }
}
