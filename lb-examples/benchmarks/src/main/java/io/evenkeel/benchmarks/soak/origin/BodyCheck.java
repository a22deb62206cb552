package io.evenkeel.benchmarks.soak.origin;

/** Compares bytes, as they arrive, with the {@link Body} that is due. */
public final class BodyCheck {
  private final long seed;
  private final int length;
  private long received;
  private boolean wrong;

  public BodyCheck(long seed, int length) {
    this.seed = seed;
    this.length = length;
  }

  public void accept(byte[] bytes, int count) {
    for (int index = 0; index < count; index++, received++) {
      wrong |= received >= length || bytes[index] != Body.at(seed, received);
    }
  }

  public long received() {
    return received;
  }

  /** A byte differed, or came after the end. */
  public boolean isWrong() {
    return wrong;
  }

  public boolean isWhole() {
    return !wrong && received == length;
  }
}
