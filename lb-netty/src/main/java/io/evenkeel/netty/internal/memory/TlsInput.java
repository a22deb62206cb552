package io.evenkeel.netty.internal.memory;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;

/**
 * Charges the ciphertext that a TLS handler keeps until a record or a handshake message is whole.
 * That handler does not tell, so this stands before it and follows the records' lengths.
 */
public final class TlsInput extends ChannelInboundHandlerAdapter {
  private static final int HEADER = 5;
  private static final int HANDSHAKE = 22;

  /** The current record's header, as far as it has come: a type, a version and a length. */
  private long header;

  private int recordBytes;
  private long handshakeBytes;
  private int lastBuffer;

  @Override
  public void channelRead(ChannelHandlerContext ctx, Object message) {
    if (message instanceof ByteBuf data) {
      scan(data);
    }
    ctx.fireChannelRead(message);
  }

  private void scan(ByteBuf data) {
    lastBuffer = data.capacity();
    for (int at = data.readerIndex(); at < data.writerIndex(); ) {
      int step = 1;
      if (recordBytes < HEADER) {
        header = header << 8 | data.getUnsignedByte(at);
      } else {
        step = Math.min(recordLength() - recordBytes, data.writerIndex() - at);
      }
      at += step;
      recordBytes += step;
      if (recordBytes == recordLength()) {
        handshakeBytes = header >>> 32 == HANDSHAKE ? handshakeBytes + recordBytes : 0;
        header = 0;
        recordBytes = 0;
      }
    }
  }

  /** Whether part of a record has come, and the rest has not. */
  public boolean isInRecord() {
    return recordBytes > 0;
  }

  private int recordLength() {
    return recordBytes < HEADER ? Integer.MAX_VALUE : HEADER + (int) (header & 0xffff);
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext ctx) {
    ChannelAccount account = ChannelAccount.of(ctx.channel());
    if (account != null) {
      // Part of a record keeps the whole buffer in which it came.
      account.setTlsInput(handshakeBytes + (recordBytes == 0 ? 0 : recordBytes + lastBuffer));
    }
    ctx.fireChannelReadComplete();
  }
}
