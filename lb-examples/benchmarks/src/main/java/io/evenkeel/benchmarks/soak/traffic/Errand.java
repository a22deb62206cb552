package io.evenkeel.benchmarks.soak.traffic;

import io.evenkeel.benchmarks.soak.origin.Order;
import io.evenkeel.benchmarks.soak.origin.Order.Ending;
import io.evenkeel.benchmarks.soak.origin.Order.Framing;
import java.io.InputStream;
import java.util.List;
import java.util.SplittableRandom;

/** An order, and whether its client walks away in the middle of the upload or the download. */
record Errand(Order order, boolean abandons) {
  private static final int KIB = 1024;
  private static final List<Framing> FRAMINGS = List.of(Framing.values());

  /** The same id gives the same errand. */
  static Errand draw(long id, boolean relayed) {
    SplittableRandom random = new SplittableRandom(id);
    int upload = random.nextInt(5) == 0 ? random.nextInt(2, 256 * KIB) : 0;
    int download = random.nextInt(2, random.nextInt(40) == 0 ? 4096 * KIB : 32 * KIB);
    Framing framing = relayed ? Framing.CLOSE : FRAMINGS.get(random.nextInt(FRAMINGS.size()));
    Ending ending =
        switch (random.nextInt(50)) {
          case 0 -> Ending.RESET;
          // Nobody could tell a close from the end of an unframed body.
          case 1 -> framing == Framing.CLOSE ? Ending.RESET : Ending.CLOSE;
          default -> Ending.WHOLE;
        };
    return new Errand(new Order(id, upload, download, framing, ending), random.nextInt(25) == 0);
  }

  boolean isMeantToSucceed() {
    return !abandons && order.ending() == Ending.WHOLE;
  }

  boolean abandonsUpload() {
    return abandons && order.upload() > 0;
  }

  Verdict judge(InputStream body) {
    return Verdict.ofBody(
        body, order.downloadCheck(), abandons ? order.download() / 2 : Long.MAX_VALUE);
  }
}
