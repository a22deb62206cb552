package io.evenkeel.gateway.config;

import io.evenkeel.core.upstream.Upstream;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.List;

/** An address to listen on, and where the file says so. Port 0 takes any free port. */
public record Bind(SocketAddress address, String text, Place place, boolean admin) {
  Bind(SocketAddress address, String text, Place place) {
    this(address, text, place, false);
  }

  /** Reads one address, or a list of them. */
  static List<Bind> allOf(Value value) {
    if (value.list().isEmpty()) {
      throw value.error("a value is missing here");
    }
    return value.list().stream().map(Bind::of).toList();
  }

  static Bind of(Value value) {
    String text = value.text().replaceFirst("^\\*?:(?=[0-9]+$)", "0.0.0.0:");
    if (text.matches("[:*]*[0-9]+")) {
      throw value.error(
          Place.quoted(text) + " names no host; write 127.0.0.1:PORT, or 0.0.0.0:PORT for all");
    }
    boolean anyPort = text.endsWith(":0") && !text.contains("/");
    Upstream parsed = value.blame(() -> Upstream.of(anyPort ? text + "1" : text));
    if (anyPort && parsed.address() instanceof InetSocketAddress address) {
      return new Bind(
          InetSocketAddress.createUnresolved(address.getHostString(), 0), text, value.place());
    }
    return new Bind(parsed.address(), parsed.authority(), value.place());
  }

  /** A Unix socket's file. */
  static Bind ofPath(Value value) {
    value.textOtherThanFlag("a socket's path");
    Upstream parsed = value.blame(() -> Upstream.of("unix:" + value.path().toAbsolutePath()));
    return new Bind(parsed.address(), value.written().strip(), value.place());
  }

  Bind forAdmin() {
    return new Bind(address, text, place, true);
  }

  public boolean takesAnyPort() {
    return address instanceof InetSocketAddress inet && inet.getPort() == 0;
  }

  @Override
  public String toString() {
    return text;
  }

  /** Whether only this machine can reach it. A name other than localhost might lead anywhere. */
  boolean isLocal() {
    if (!(address instanceof InetSocketAddress inet)) {
      return true;
    }
    InetAddress ip = NetUtil.createInetAddressFromIpAddressString(inet.getHostString());
    return ip == null ? inet.getHostString().equals("localhost") : ip.isLoopbackAddress();
  }
}
