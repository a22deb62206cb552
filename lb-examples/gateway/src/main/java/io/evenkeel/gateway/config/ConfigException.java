package io.evenkeel.gateway.config;

/** The operator's input is wrong. The message says where and why, and is all that they see. */
public final class ConfigException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** By which a file's errors are put in order; 0 if it is about no line. */
  final int line;

  public ConfigException(String message) {
    this(message, 0);
  }

  ConfigException(String message, int line) {
    super(message);
    this.line = line;
  }
}
