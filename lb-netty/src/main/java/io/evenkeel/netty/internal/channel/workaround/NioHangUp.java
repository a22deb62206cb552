package io.evenkeel.netty.internal.channel.workaround;

import io.netty.channel.nio.AbstractNioChannel;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;

/** Finds a reset on an NIO channel that is neither read nor written, of which Netty never hears. */
public final class NioHangUp {
  private NioHangUp() {}

  /**
   * Whether the kernel reports an error or a hang-up. A selector shows either as readiness for
   * every operation of interest, and a connected socket is never otherwise ready to connect.
   */
  public static boolean hasHappened(AbstractNioChannel channel) {
    SelectableChannel socket = channel.unsafe().ch();
    try (Selector selector = socket.provider().openSelector()) {
      socket.register(selector, SelectionKey.OP_CONNECT);
      return selector.selectNow() > 0;
    } catch (IOException outOfDescriptorsOrClosed) {
      return !socket.isOpen();
    }
  }
}
