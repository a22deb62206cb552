package io.evenkeel.netty.internal.http2;

/**
 * Follows the overhead count that Tomcat keeps for a connection, under its default settings. Heads
 * and data earn credit, control frames and small DATA frames spend it, and Tomcat ends the
 * connection when it is overdrawn. Credit neither expires nor returns with time.
 *
 * <p>Tomcat also charges for window updates below 1 KiB. Netty sends none below half a {@link
 * ReceiveWindow}, so they are not counted here.
 */
final class OverheadCredit {
  /** What a request's head earns, and a DATA frame in either direction. */
  static final int USEFUL_FRAME = 20;

  /** What a PING costs, and each setting. */
  static final int CONTROL_FRAME = 10;

  /** What a reset costs, in either direction. */
  static final int RESET = 50;

  /** From this size on, a DATA frame earns more than it costs, whatever came before it. */
  static final int SMALLEST_FREE_DATA = 104;

  private static final int DATA_THRESHOLD = 1024;

  private long balance = 100;
  private int previousDataSize = 2 * DATA_THRESHOLD;

  long balance() {
    return balance;
  }

  void earn() {
    balance += USEFUL_FRAME;
  }

  void spend(int cost) {
    balance -= cost;
  }

  /** The net cost of sending a DATA frame next that does not end its stream. Padding is no help. */
  int costOfData(int size) {
    int average = Math.max(1, previousDataSize / 2 + size / 2);
    return (average < DATA_THRESHOLD ? DATA_THRESHOLD / average : 0) - USEFUL_FRAME;
  }

  void spendOnData(int size) {
    spend(costOfData(size));
    previousDataSize = size;
  }
}
