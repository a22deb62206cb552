package io.evenkeel.netty.internal.stream;

import io.evenkeel.netty.testing.Wire;
import java.util.List;

/**
 * The scripted other end of a stream, in either role. Headers are lines such as "name: value". A
 * read throws {@link Wire.Cut} if the message is broken off.
 */
interface Peer {
  /** The start is a request's method and target, such as "GET /", or a response's status. */
  record Head(String start, List<String> headers) {}

  /** Begins a new stream. */
  void sendRequest(String methodAndTarget, boolean hasBody, String... headers);

  void sendInterim(int status);

  void sendResponse(int status, boolean hasBody, String... headers);

  /** Sends at most 16 KiB, and blocks while flow control forbids that. */
  void sendContent(String bytes);

  void sendEnd(String... trailers);

  /** Goes on with the body in a way that the protocol forbids. */
  void sendMalformedContent();

  /** Abandons the stream, and nothing more if the protocol allows that. */
  void reset();

  Head readHead();

  /** Reads exactly this much of the body. */
  String readContent(int length);

  /** Reads the end of the body, which must come next, and returns the trailers. */
  List<String> readEnd();

  /** Waits until the other side has ended the connection in good order. */
  void awaitClose();
}
