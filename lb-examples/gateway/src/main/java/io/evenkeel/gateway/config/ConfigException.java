package io.evenkeel.gateway.config;

/** The operator's input is wrong. The message says where and why, and is all that they see. */
public final class ConfigException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public ConfigException(String message) {
    super(message);
  }
}
