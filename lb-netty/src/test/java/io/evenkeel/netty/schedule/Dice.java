package io.evenkeel.netty.schedule;

import java.util.List;
import java.util.SplittableRandom;

/** A run's one source of chance. */
final class Dice {
  final SplittableRandom random;

  /** The usual size of a read or a write. Bodies and buffers are scaled to it. */
  final int grain;

  Dice(long seed) {
    random = new SplittableRandom(seed);
    grain = oneIn(25) ? 30_000 : oneIn(10) ? 3000 : pick(List.of(4, 40, 40, 400));
  }

  boolean oneIn(int chances) {
    return random.nextInt(chances) == 0;
  }

  /** Both bounds included. */
  int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** How many of these bytes move at once. */
  int piece(int available) {
    return oneIn(4) ? available : between(1, Math.min(available, grain));
  }

  /** A body that names its owner and offset all along, and would pass for messages if misread. */
  String body(String before, String after) {
    int length = oneIn(8) ? 0 : between(1, grain * 12);
    StringBuilder text = new StringBuilder();
    while (text.length() < length) {
      int offset = text.length();
      text.append(before).append(offset).append(after);
    }
    return text.substring(0, length);
  }
}
