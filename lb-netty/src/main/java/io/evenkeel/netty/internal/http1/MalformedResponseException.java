package io.evenkeel.netty.internal.http1;

/** An upstream's bytes are not a response, even when read leniently. */
final class MalformedResponseException extends Exception {
  MalformedResponseException(String problem) {
    super(problem, null, false, false);
  }
}
