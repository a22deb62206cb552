package io.evenkeel.origin.http;

/** A request that gets an error status. The client sees the message, so it quotes no input. */
public final class Refusal extends Exception {
  private final int status;

  public Refusal(int status, String cause) {
    super(cause, null, false, false);
    this.status = status;
  }

  public int status() {
    return status;
  }

  public Response response() {
    return Response.text(status, getMessage() + "\n");
  }
}
