package io.evenkeel.netty.schedule;

import java.util.List;

/**
 * What one run has in it. Each kind of trouble is absent from many runs, and the fewer there are,
 * the more a run can demand of the proxy.
 */
final class Plan {
  enum Entry {
    INITIALIZER,
    HANDLER,
    HANDLER_BEHIND_AGGREGATOR,
    /** A TCP proxy, to which the messages are only bytes. */
    RELAY
  }

  enum Upstreams {
    HTTP_1,
    HTTP_2,
    EITHER
  }

  /** How short the memory budget gets. */
  enum Shortage {
    NONE,
    /** It stays below the level at which work is aborted. */
    MILD,
    SEVERE
  }

  final Entry entry;
  final Upstreams upstreams;
  final boolean likeEpoll;
  final boolean filtered;
  final boolean logged;
  final boolean warm;
  final boolean answersHalfClosed;
  final boolean tunnels;

  /**
   * Peers pause after each piece, for less than any timeout, so that transfers outlast them all.
   */
  final boolean drips;

  final boolean clientsFail;
  final boolean originsFail;
  final boolean peersStall;
  final boolean timePasses;
  final boolean reloads;
  final boolean evicts;
  final boolean hedges;
  final boolean largeBodies;
  final Shortage shortage;

  /** HTTP/2 origins often send a GOAWAY while requests are on their way to them. */
  final boolean originsGoAway;

  Plan(Dice dice) {
    entry = dice.oneIn(2) ? Entry.INITIALIZER : dice.pick(List.of(Entry.values()));
    upstreams =
        relays() || dice.oneIn(3) ? Upstreams.HTTP_1 : dice.pick(List.of(Upstreams.values()));
    likeEpoll = dice.oneIn(2);
    filtered = !relays() && dice.oneIn(2);
    logged = !relays() && dice.oneIn(2);
    warm = dice.oneIn(5);
    answersHalfClosed = dice.oneIn(3);
    tunnels = upstreams == Upstreams.HTTP_1 && dice.oneIn(3);
    clientsFail = dice.oneIn(2);
    originsFail = dice.oneIn(2);
    peersStall = dice.oneIn(5);
    timePasses = dice.oneIn(4);
    reloads = dice.oneIn(2);
    evicts = dice.oneIn(8);
    drips = !mayTimeOut() && dice.oneIn(4);
    hedges = dice.oneIn(2);
    largeBodies = dice.grain > 1000;
    // Only large bodies fill windows and are worth aborting, so their runs are seldom left calm.
    shortage =
        dice.pick(
            largeBodies
                ? List.of(Shortage.NONE, Shortage.MILD, Shortage.SEVERE, Shortage.SEVERE)
                : List.of(Shortage.NONE, Shortage.NONE, Shortage.MILD, Shortage.SEVERE));
    originsGoAway = originsFail && upstreams != Upstreams.HTTP_1 && dice.oneIn(2);
  }

  /** Whether the clock moves a little while work is going on, too little for any timeout. */
  boolean creeps() {
    return hedges || shortage != Shortage.NONE;
  }

  boolean relays() {
    return entry == Entry.RELAY;
  }

  boolean mayTimeOut() {
    return timePasses || peersStall;
  }

  /** Whether a client that does nothing wrong must get all its answers, whatever the others do. */
  boolean owesAnswers() {
    return !originsFail && !mayTimeOut() && !evicts;
  }

  @Override
  public String toString() {
    return "%s to %s, epoll %b, answers half-closed %b, hedges %b, shortage %s"
        .formatted(entry, upstreams, likeEpoll, answersHalfClosed, hedges, shortage);
  }
}
