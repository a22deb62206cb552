package io.evenkeel.gateway.admin;

/** What an operator has asked of one upstream. */
public record Drain(String pool, String address, Mode mode) {
  public enum Mode {
    RESTORED,
    DRAINED,
    SESSIONS_ONLY
  }

  /** One line, for another process. Neither a pool's name nor an address can hold a tab. */
  public String encode() {
    return String.join("\t", pool, address, mode.name());
  }

  public static Drain decode(String line) {
    String[] parts = line.split("\t", -1);
    return new Drain(parts[0], parts[1], Mode.valueOf(parts[2]));
  }
}
