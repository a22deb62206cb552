package io.evenkeel.core.internal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Reads the fields of a protobuf message, for the two small messages that the proxy must know. */
public final class Protobuf {
  private static final long LARGEST_TAG = 0xffffffffL;

  /** Hears the fields that it cares for, by their numbers. */
  public interface Fields {
    default void onVarint(int field, long value) {}

    default void onDouble(int field, double value) {}

    default void onBytes(int field, ByteBuffer value) {}
  }

  private Protobuf() {}

  /** Reads the rest of the buffer, and returns whether it was well-formed. */
  public static boolean read(ByteBuffer message, Fields fields) {
    ByteBuffer in = message.slice().order(ByteOrder.LITTLE_ENDIAN);
    while (in.hasRemaining()) {
      long tag = varint(in);
      int type = (int) (tag & 7);
      long value = type == 0 || type == 2 ? varint(in) : 0;
      long length =
          switch (type) {
            case 0 -> 0;
            case 1 -> 8;
            case 2 -> value;
            case 5 -> 4;
            default -> -1;
          };
      if (tag < 8 || tag > LARGEST_TAG || value < 0 || length < 0 || length > in.remaining()) {
        return false;
      }
      int field = (int) (tag >>> 3);
      switch (type) {
        case 0 -> fields.onVarint(field, value);
        case 1 -> fields.onDouble(field, in.getDouble(in.position()));
        case 2 -> fields.onBytes(field, in.slice(in.position(), (int) length));
        default -> {}
      }
      in.position(in.position() + (int) length);
    }
    return true;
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
    return -1;
  }
}
