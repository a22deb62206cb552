package io.evenkeel.contract;

/** What a test's server does with a call. */
public enum Behaviour {
  /** Answers with the server's name. */
  ANSWER,
  /** The same, after {@link TestServer#SLOW_MILLIS}. */
  SLOW,
  /** Never answers. */
  FREEZE,
  /** Says that it is unavailable. */
  REFUSE,
  /** Breaks the call off. */
  BREAK,
  /** Begins an answer and never ends it. */
  STALL
}
