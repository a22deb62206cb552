package io.evenkeel.gateway.server;

/** The configuration is sound, but this machine cannot run it. The message is for the operator. */
public final class StartException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public StartException(String message) {
    super(message);
  }
}
