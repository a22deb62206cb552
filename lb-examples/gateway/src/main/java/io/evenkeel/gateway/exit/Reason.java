package io.evenkeel.gateway.exit;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Why the process cannot go on. No method allocates, because the heap may be full. */
final class Reason {
  static final Reason EVENT_LOOP_DIED = new Reason("An event loop died.");

  private static final Reason HEAP =
      new Reason(
          "Out of memory: the heap is full. Set a larger one with java -Xmx.",
          "Java heap space",
          "GC overhead limit");
  private static final Reason DIRECT_MEMORY =
      new Reason(
          "Out of memory: direct memory is used up. Allow more with java -XX:MaxDirectMemorySize.",
          "direct buffer memory",
          "direct memory");
  private static final Reason OTHER_MEMORY =
      new Reason("Out of memory: the JVM or the system refused memory or a thread.");

  /** A chain of causes can be circular, so the search has a limit. */
  private static final int MOST_CAUSES = 16;

  private final byte[] line;

  /** The words by which the JDK's and Netty's error messages name this kind of memory. */
  private final String[] phrases;

  private Reason(String text, String... phrases) {
    long pid = ProcessHandle.current().pid();
    this.line = (text + " Process " + pid + " exits." + System.lineSeparator()).getBytes(US_ASCII);
    this.phrases = phrases;
  }

  /** Returns null unless the failure or one of its causes is an {@link OutOfMemoryError}. */
  static @Nullable Reason ofMemory(@Nullable Throwable failure) {
    Throwable cause = failure;
    for (int depth = 0; cause != null && depth < MOST_CAUSES; depth++) {
      if (cause instanceof OutOfMemoryError) {
        if (HEAP.isNamedBy(cause)) {
          return HEAP;
        }
        return DIRECT_MEMORY.isNamedBy(cause) ? DIRECT_MEMORY : OTHER_MEMORY;
      }
      cause = cause.getCause();
    }
    return null;
  }

  private boolean isNamedBy(Throwable error) {
    String message = error.getMessage();
    for (String phrase : phrases) {
      if (message != null && message.contains(phrase)) {
        return true;
      }
    }
    return false;
  }

  void writeTo(OutputStream out) throws IOException {
    out.write(line);
  }
}
