package io.evenkeel.core.health.internal;

import java.util.random.RandomGenerator;

/**
 * Finds out whether a suspect member or its requests are to blame for its faults. Guarded by the
 * pool's lock.
 *
 * <p>Counting faults cannot tell: hashing, sticky sessions and even the rhythm of round-robin can
 * send all bad requests to one member. So half of the requests that the strategy gives the suspect,
 * chosen at random, go to a peer. Both groups then hold the same kind of requests, from the same
 * time.
 */
public final class Comparison {

  /** How many requests peers must serve before a member that serves none is ejected. */
  static final int CONTROLS = 5;

  /** Silence needs fewer, because each of its faults keeps a client waiting. */
  static final int CONTROLS_FOR_SILENCE = 3;

  /** The margin is wide because the test is repeated on every fault. */
  private static final double STANDARD_ERRORS = 4.5;

  /** Groups are alike if they are at least this large, and their rates at most this far apart. */
  private static final int ALIKE_RESULTS = 10;

  private static final double ALIKE_EXCESS = 0.1;
  private static final int MOST_RESULTS = 200;

  final Group suspect = new Group();
  final Group control = new Group();

  /**
   * Whether a good start of a response settles a request, because the suspect fails before that.
   */
  private final boolean settlesAtResponse;

  Comparison(boolean settlesAtResponse) {
    this.settlesAtResponse = settlesAtResponse;
  }

  /** Draws the group of the next request. */
  public Group nextGroup(RandomGenerator random) {
    return random.nextBoolean() ? control : suspect;
  }

  boolean peersServedAll(int atLeast) {
    return control.results >= atLeast && control.faults == 0;
  }

  /** Whether the suspect's fault rate exceeds its peers' by this much, and beyond all chance. */
  boolean isSuspectWorseBy(double margin) {
    return suspect.results > 0
        && control.results > 0
        && excess() >= margin
        && excess()
            > STANDARD_ERRORS
                * SlidingWindow.standardError(
                    suspect.faults + control.faults, suspect.results, control.results);
  }

  /** Whether the same requests fail on peers too, or more results would not show otherwise. */
  boolean showsNoDifference() {
    int results = Math.min(suspect.results, control.results);
    return (control.faults > 0 && control.faults == control.results)
        || (results >= ALIKE_RESULTS && excess() <= ALIKE_EXCESS)
        || results >= MOST_RESULTS;
  }

  private double excess() {
    return (double) suspect.faults / suspect.results - (double) control.faults / control.results;
  }

  /** The requests that stayed with the suspect, or those that went to its peers. */
  public final class Group {
    int open;
    int results;
    int faults;

    /** Whether this group's requests go to peers. */
    public boolean isControl() {
      return this == control;
    }

    boolean settlesAtResponse() {
      return settlesAtResponse;
    }

    void add() {
      open++;
    }

    void settle(boolean fault) {
      open--;
      results++;
      faults += fault ? 1 : 0;
    }

    /** A cancelled request has no result. */
    void drop() {
      open--;
    }
  }
}
