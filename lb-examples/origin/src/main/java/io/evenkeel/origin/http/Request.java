package io.evenkeel.origin.http;

import java.nio.ByteBuffer;
import java.util.List;

/**
 * A whole request.
 *
 * @param host without the port; empty if the client named none
 * @param content without its transfer coding
 */
public record Request(
    String method, Target target, boolean http10, String host, Fields fields, ByteBuffer content) {
  /** A read-only view with a position of its own. */
  @Override
  public ByteBuffer content() {
    return content.asReadOnlyBuffer();
  }

  public boolean isHead() {
    return method.equals("HEAD");
  }

  /** Whether the client means to use the connection again. */
  public boolean keepsAlive() {
    List<String> options = fields.members("Connection");
    return !options.contains("close") && (!http10 || options.contains("keep-alive"));
  }

  /** The request that a local redirect stands for: a fetch without content. */
  public Request redirectedTo(Target next) {
    List<Field> kept =
        fields.all().stream()
            .filter(field -> !field.lowerCaseName().startsWith("content-"))
            .filter(field -> !field.is("Transfer-Encoding"))
            .toList();
    return new Request(
        isHead() ? "HEAD" : "GET", next, http10, host, new Fields(kept), ByteBuffer.allocate(0));
  }
}
