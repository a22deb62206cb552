package io.evenkeel.netty.schedule;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.AbstractByteBufAllocator;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledHeapByteBuf;
import java.util.ArrayList;
import java.util.List;

/** Remembers its buffers, so that a leak is pinned on its seed and needs no garbage collection. */
final class Buffers extends AbstractByteBufAllocator {
  private final List<ByteBuf> made = new ArrayList<>();

  List<String> unreleased() {
    return made.stream()
        .filter(buffer -> buffer.refCnt() > 0)
        .map(buffer -> buffer.toString(0, Math.min(60, buffer.writerIndex()), ISO_8859_1))
        .toList();
  }

  @Override
  protected ByteBuf newHeapBuffer(int capacity, int maxCapacity) {
    ByteBuf buffer = new UnpooledHeapByteBuf(this, capacity, maxCapacity);
    made.add(buffer);
    return buffer;
  }

  @Override
  protected ByteBuf newDirectBuffer(int capacity, int maxCapacity) {
    return newHeapBuffer(capacity, maxCapacity);
  }

  @Override
  public boolean isDirectBufferPooled() {
    return false;
  }
}
