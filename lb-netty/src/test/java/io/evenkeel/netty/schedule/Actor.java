package io.evenkeel.netty.schedule;

import java.util.List;

/** Something whose steps the schedule puts in order. */
interface Actor {
  /** Adds each step that it could take now. */
  void offer(List<Runnable> steps);
}
