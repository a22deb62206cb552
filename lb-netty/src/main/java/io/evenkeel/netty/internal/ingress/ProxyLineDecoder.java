package io.evenkeel.netty.internal.ingress;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.evenkeel.core.internal.IpLiterals;
import io.evenkeel.netty.internal.channel.ClientAddresses;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.haproxy.HAProxyMessageDecoder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a version 1 PROXY header and then removes itself, or hands version 2 to Netty's decoder.
 * Netty's is not used for version 1, because it refuses port 0, which is valid, and accepts several
 * lines that are not.
 */
final class ProxyLineDecoder extends ByteToMessageDecoder {
  /** The message for a line without addresses. Any other line becomes a {@link ClientAddresses}. */
  static final Object UNKNOWN = new Object();

  private static final int LONGEST = 107;
  private static final Pattern WITHOUT_ADDRESSES = Pattern.compile("(?s)PROXY UNKNOWN( .*)?");
  private static final Pattern WITH_ADDRESSES =
      Pattern.compile(
          "PROXY TCP([46]) ([\\p{XDigit}.:]+) ([\\p{XDigit}.:]+) (0|[1-9]\\d{0,4}) (0|[1-9]\\d{0,4})");

  @Override
  protected void decode(ChannelHandlerContext ctx, ByteBuf in, List<Object> out) {
    if (in.getByte(in.readerIndex()) != 'P') {
      ctx.pipeline().replace(this, null, new HAProxyMessageDecoder());
      return;
    }
    String start = in.toString(in.readerIndex(), Math.min(in.readableBytes(), LONGEST), ISO_8859_1);
    int end = start.indexOf("\r\n");
    if (end < 0 && start.length() < LONGEST) {
      return;
    }
    Object header = end < 0 ? null : parse(start.substring(0, end));
    if (header == null) {
      in.skipBytes(in.readableBytes());
      throw new DecoderException("its PROXY line is malformed");
    }
    in.skipBytes(end + 2);
    out.add(header);
    ctx.pipeline().remove(this);
  }

  private static @Nullable Object parse(String line) {
    Matcher words = WITH_ADDRESSES.matcher(line);
    if (!words.matches()) {
      return WITHOUT_ADDRESSES.matcher(line).matches() ? UNKNOWN : null;
    }
    boolean v6 = words.group(1).equals("6");
    InetSocketAddress source = end(v6, words.group(2), words.group(4));
    InetSocketAddress destination = end(v6, words.group(3), words.group(5));
    return source == null || destination == null ? null : new ClientAddresses(source, destination);
  }

  private static @Nullable InetSocketAddress end(boolean v6, String host, String port) {
    InetAddress address = host.contains(":") == v6 ? IpLiterals.parse(host) : null;
    int number = Integer.parseInt(port);
    return address == null || number > 65_535 ? null : new InetSocketAddress(address, number);
  }
}
