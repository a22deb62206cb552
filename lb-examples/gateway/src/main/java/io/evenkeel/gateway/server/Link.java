package io.evenkeel.gateway.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;

/**
 * Lists of strings over a socket between two of the gateway's processes. It blocks; one thread uses
 * it.
 */
public final class Link {
  /** An answer is one of these and a text. */
  public static final String DONE = "done";

  public static final String FAILED = "failed";

  private final DataInputStream in;
  private final DataOutputStream out;

  public Link(SocketChannel socket) {
    in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(socket)));
    out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(socket)));
  }

  public void send(String first, List<String> rest) throws IOException {
    out.writeInt(1 + rest.size());
    write(first);
    for (String text : rest) {
      write(text);
    }
    out.flush();
  }

  private void write(String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  /** Throws once the other process has gone. */
  public List<String> receive() throws IOException {
    List<String> texts = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      byte[] bytes = new byte[in.readInt()];
      in.readFully(bytes);
      texts.add(new String(bytes, UTF_8));
    }
    return texts;
  }
}
