package io.evenkeel.origin.connection;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.evenkeel.origin.http.Content;
import io.evenkeel.origin.http.Response;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A response on its way out, and how far it has got. */
final class Reply {
  /** A quick reader of a large response takes turns with the others. */
  private static final int FILE_BYTES_PER_TURN = 1 << 20;

  /** The JDK copies all that it is offered to a native buffer, which the thread then keeps. */
  private static final int MEMORY_BYTES_PER_TURN = 128 * 1024;

  /** What becomes of the connection afterwards. */
  enum Then {
    READ_CONTENT,
    READ_NEXT,
    CLOSE,
    /** Input may still be coming, and a close would reset the connection and lose the response. */
    LINGER
  }

  final Then then;
  private final ByteBuffer head;
  private final ByteBuffer bytes;
  private final Content.@Nullable InFile file;
  private final long fileEnd;
  private long filePosition;

  private Reply(ByteBuffer head, Content content, boolean withContent, Then then) {
    this.head = head;
    this.then = then;
    bytes =
        withContent && content instanceof Content.InMemory memory
            ? memory.bytes().slice()
            : ByteBuffer.allocate(0);
    file = content instanceof Content.InFile inFile ? inFile : null;
    fileEnd = withContent && file != null ? file.length() : 0;
  }

  static Reply of(Response response, boolean toHead, Then then) {
    ByteBuffer head = response.head(then == Then.READ_NEXT, Instant.now());
    return new Reply(head, response.content(), !toHead && response.mayHaveContent(), then);
  }

  static Reply goOn() {
    ByteBuffer head = ByteBuffer.wrap("HTTP/1.1 100 Continue\r\n\r\n".getBytes(US_ASCII));
    return new Reply(head, new Content.Omitted(), false, Then.READ_CONTENT);
  }

  long bytesHeld() {
    return (long) head.capacity() + bytes.capacity();
  }

  /** Writes what the socket takes without waiting, and returns whether that was the last. */
  boolean writeTo(SocketChannel socket) throws IOException {
    if (head.hasRemaining() || bytes.hasRemaining()) {
      ByteBuffer piece =
          bytes.slice(bytes.position(), Math.min(bytes.remaining(), MEMORY_BYTES_PER_TURN));
      socket.write(new ByteBuffer[] {head, piece});
      bytes.position(bytes.position() + piece.position());
      if (head.hasRemaining() || bytes.hasRemaining()) {
        return false;
      }
    }
    if (file != null && filePosition < fileEnd) {
      long most = Math.min(fileEnd - filePosition, FILE_BYTES_PER_TURN);
      long sent = file.file().transferTo(filePosition, most, socket);
      if (sent == 0 && file.file().size() <= filePosition) {
        throw new IOException("The file shrank while it was being sent");
      }
      filePosition += sent;
    }
    return filePosition == fileEnd;
  }

  void release() {
    if (file != null) {
      Quietly.close(file.file());
    }
  }
}
