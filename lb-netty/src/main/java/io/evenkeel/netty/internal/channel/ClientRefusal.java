package io.evenkeel.netty.internal.channel;

import io.netty.channel.Channel;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Why a client was turned away before its first request. The counts are the whole process's. */
public enum ClientRefusal {
  DENIED("its address is not allowed"),
  MAX_CONNECTIONS("all the connections that max-connections allows are busy"),
  PROXY_HEADER("it sent no valid PROXY header"),
  TLS_HANDSHAKE("its TLS handshake failed");

  @SuppressWarnings("ImmutableEnumChecker") // it is only a count
  private final LongAdder count = new LongAdder();

  private final String words;

  ClientRefusal(String words) {
    this.words = words;
  }

  /** Counts and logs it. */
  public void record(Channel client, @Nullable String detail) {
    count.increment();
    FailureLog.warn(
        "Refused a client at " + textOf(client.localAddress()) + ": " + words,
        "from " + textOf(client.remoteAddress()) + (detail == null ? "" : "; " + detail));
  }

  private static String textOf(@Nullable SocketAddress address) {
    return address instanceof InetSocketAddress inet
        ? NetUtil.toSocketAddressString(inet)
        : String.valueOf(address);
  }

  public long count() {
    return count.sum();
  }
}
