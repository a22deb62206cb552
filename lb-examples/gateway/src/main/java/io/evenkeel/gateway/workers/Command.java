package io.evenkeel.gateway.workers;

/** What a supervisor asks of a worker. Each gets one answer, in order. */
enum Command {
  /** Takes the file's name and text, and then the pool and address of each drained upstream. */
  START,
  /** Takes the file's name and text. Validates it and binds its new ports, but serves as before. */
  PREPARE,
  COMMIT,
  ROLL_BACK,
  REOPEN_ACCESS_LOG,
  IS_READY,
  STATUS,
  METRICS,
  /** Takes a pool, an address and a boolean. */
  SET_DRAINED,
  DRAIN,
  ABORT
}
