package io.evenkeel.netty.health;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** The two one-field protobuf messages of {@code grpc.health.v1}, each in its gRPC frame. */
final class GrpcHealthMessages {
  static final int SERVING = 1;
  static final int MALFORMED = -1;

  private static final int FRAME_PREFIX = 5;
  private static final int FIELD_1_VARINT = 0x08;
  private static final int FIELD_1_BYTES = 0x0a;
  private static final long LARGEST_TAG = 0xffffffffL;

  private GrpcHealthMessages() {}

  static byte[] request(String service) {
    byte[] name = service.getBytes(UTF_8);
    ByteBuffer frame = ByteBuffer.allocate(FRAME_PREFIX + 6 + name.length).position(FRAME_PREFIX);
    frame.put((byte) FIELD_1_BYTES);
    int rest = name.length;
    for (; rest >= 0x80; rest >>>= 7) {
      frame.put((byte) (rest | 0x80));
    }
    frame.put((byte) rest).put(name).putInt(1, frame.position() - FRAME_PREFIX);
    return Arrays.copyOf(frame.array(), frame.position());
  }

  /**
   * The serving status in a response's body. Protobuf fields that later versions may add are
   * skipped.
   */
  static long status(byte[] body) {
    ByteBuffer in = ByteBuffer.wrap(body);
    if (body.length < FRAME_PREFIX || in.get() != 0 || in.getInt() != in.remaining()) {
      return MALFORMED;
    }
    long status = 0;
    while (in.hasRemaining()) {
      long tag = varint(in);
      long value = (tag & 7) == 0 || (tag & 7) == 2 ? varint(in) : 0;
      long skipped =
          switch ((int) (tag & 7)) {
            case 0 -> 0;
            case 1 -> 8;
            case 2 -> value;
            case 5 -> 4;
            default -> -1;
          };
      if (tag < FIELD_1_VARINT
          || tag > LARGEST_TAG
          || value < 0
          || skipped < 0
          || skipped > in.remaining()) {
        return MALFORMED;
      }
      in.position(in.position() + (int) skipped);
      status = tag == FIELD_1_VARINT ? value & 0xffffffffL : status; // an enum has 32 bits
    }
    return status;
  }

  /**
   * Reads a varint, or returns a negative value if it is truncated. The top bit is dropped, since
   * no value here needs it.
   */
  private static long varint(ByteBuffer in) {
    long value = 0;
    for (int shift = 0; shift < 70 && in.hasRemaining(); shift += 7) {
      byte next = in.get();
      value |= (long) (next & 0x7f) << shift;
      if (next >= 0) {
        return value & Long.MAX_VALUE;
      }
    }
    return MALFORMED;
  }
}
