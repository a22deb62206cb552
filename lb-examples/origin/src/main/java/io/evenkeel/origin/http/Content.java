package io.evenkeel.origin.http;

import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** What follows a response's head. */
public sealed interface Content {
  /** The bytes between the buffer's position and limit. */
  record InMemory(ByteBuffer bytes) implements Content {}

  /** The start of an open file, which the server closes. */
  record InFile(FileChannel file, long length) implements Content {}

  /** Content that was not produced, since the request was HEAD. Its length is unknown. */
  record Omitted() implements Content {}
}
