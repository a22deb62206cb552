package io.evenkeel.netty.schedule;

import java.io.IOException;

/** A TCP connection as Linux shows it to its two ends. Text is one char per byte. */
final class Cable {
  final End proxy = new End();
  final End peer = new End();
  private final Dice dice;
  private final int capacity;
  private boolean reset;

  Cable(Dice dice) {
    this.dice = dice;
    this.capacity = dice.oneIn(2) ? 16 + 2 * dice.grain : 1 << 20;
  }

  final class End {
    private final StringBuilder unread = new StringBuilder();
    private boolean sentFin;
    private boolean closed;
    private boolean toldOfReset;

    private End other() {
      return this == proxy ? peer : proxy;
    }

    boolean isClosed() {
      return closed;
    }

    boolean hasSentFin() {
      return sentFin;
    }

    boolean isHungUp() {
      return reset || other().sentFin;
    }

    boolean isReadable() {
      return !closed && (!unread.isEmpty() || isHungUp());
    }

    boolean isWritable() {
      return !closed && (reset || other().unread.length() < capacity);
    }

    /** Empty if nothing has come, and null at the end. A reset is reported only once. */
    String read() throws IOException {
      if (!unread.isEmpty()) {
        String text = unread.substring(0, dice.piece(unread.length()));
        unread.delete(0, text.length());
        return text;
      }
      if (reset && !other().sentFin && !toldOfReset) {
        toldOfReset = true;
        throw new IOException("Connection reset");
      }
      return isHungUp() ? null : "";
    }

    /** Returns how much of it was taken. */
    int write(CharSequence text) throws IOException {
      if (reset || sentFin) {
        toldOfReset = true;
        throw new IOException("Broken pipe");
      }
      if (other().closed) {
        reset = true;
        return text.length();
      }
      int taken = Math.min(text.length(), capacity - other().unread.length());
      other().unread.append(text, 0, taken);
      return taken;
    }

    void halfClose() {
      sentFin |= !reset;
    }

    void close() {
      reset |= !unread.isEmpty();
      halfClose();
      closed = true;
    }

    /** Loses what had not left yet. */
    void reset() {
      StringBuilder sent = other().unread;
      if (!reset && !sent.isEmpty() && dice.oneIn(2)) {
        sent.setLength(dice.between(0, sent.length() - 1));
        sentFin = false;
      }
      reset = true;
      closed = true;
    }
  }
}
