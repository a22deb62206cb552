package io.evenkeel.gateway.workers;

/** What a supervisor asks of a worker. Each gets one answer, in order. */
enum Command {
  /**
   * Takes the file's name and text, the worker's place and the number of workers, and then its
   * inheritance.
   */
  START,

  /** Accepts on inherited sockets, once the first probes are in. */
  ACCEPT,
  LEND,
  END_LOAN,
  RETIRE,
  /** Takes the file's name and text. Validates it and binds its new ports, but serves as before. */
  PREPARE,
  COMMIT,
  ROLL_BACK,
  REOPEN_ACCESS_LOG,
  IS_READY,
  STATUS,
  METRICS,
  /** Takes a drain. */
  SET_DRAINED,
  DRAIN,
  ABORT
}
