package io.evenkeel.netty.health;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.core.internal.Protobuf;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The two one-field protobuf messages of {@code grpc.health.v1}, each in its gRPC frame. */
final class GrpcHealthMessages {
  static final int SERVING = 1;
  static final int MALFORMED = -1;

  private static final int FRAME_PREFIX = 5;
  private static final int FIELD_1_BYTES = 0x0a;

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
    Status status = new Status();
    return Protobuf.read(in, status) ? status.value : MALFORMED;
  }

  private static final class Status implements Protobuf.Fields {
    long value;

    @Override
    public void onVarint(int field, long number) {
      value = field == 1 ? number & 0xffffffffL : value; // an enum has 32 bits
    }
  }
}
