package io.evenkeel.origin.http;

import java.io.IOException;

/** Answers requests on the threads of the handle stage. It may block. */
@FunctionalInterface
public interface Handler {
  /**
   * Answers one request. For HEAD, answer as for GET: the server leaves the content out.
   *
   * @throws IOException to close the connection without an answer
   * @throws InterruptedException when the server is closing
   */
  Response handle(Request request, Endpoints endpoints)
      throws Refusal, IOException, InterruptedException;
}
