package io.evenkeel.netty.internal.channel;

import static java.lang.module.ModuleDescriptor.Version.parse;
import static java.util.Objects.requireNonNullElse;

import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.util.Version;
import io.netty.util.concurrent.EventExecutor;
import java.lang.module.ModuleDescriptor;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks Netty's version, so that an old one gives a clear message instead of a linkage error. */
public final class NettyVersion {
  /** The oldest release that is supported. {@code .ci/oldest-netty} builds and tests against it. */
  public static final String OLDEST = "4.2.20";

  private static final Pattern RELEASE = Pattern.compile("(4\\.\\d+\\.\\d+)\\.Final");

  /** Jars that an application may have in different versions, each with one of its classes. */
  private static final List<Map.Entry<String, String>> JARS =
      List.of(
          Map.entry("netty-common", "io.netty.util.Version"),
          Map.entry("netty-buffer", "io.netty.buffer.ByteBuf"),
          Map.entry("netty-transport", "io.netty.channel.Channel"),
          Map.entry("netty-handler", "io.netty.handler.ssl.SslProvider"),
          Map.entry("netty-codec-http", "io.netty.handler.codec.http.HttpMethod"),
          Map.entry("netty-codec-http2", "io.netty.handler.codec.http2.Http2Error"),
          Map.entry("netty-codec-dns", "io.netty.handler.codec.dns.DnsOpCode"),
          Map.entry("netty-codec-haproxy", "io.netty.handler.codec.haproxy.HAProxyCommand"),
          Map.entry("netty-transport-classes-epoll", "io.netty.channel.epoll.Epoll"));

  private NettyVersion() {}

  public static void requireSupported() {
    for (Map.Entry<String, String> jar : JARS) {
      Matcher release = RELEASE.matcher(versionOfJarWith(jar.getValue()));
      if (release.matches() && parse(release.group(1)).compareTo(parse(OLDEST)) < 0) {
        throw tooOld(jar.getKey() + " " + release.group(), null);
      }
    }
    requireRecentMethods();
  }

  /**
   * Returns what the jar says of itself, or nothing. {@link Version} is not asked, because it also
   * reports the copies of Netty that other libraries have shaded.
   */
  private static String versionOfJarWith(String className) {
    try {
      Class<?> type = Class.forName(className, false, NettyVersion.class.getClassLoader());
      ModuleDescriptor module = type.getModule().getDescriptor();
      return module != null
          ? module.rawVersion().orElse("")
          : requireNonNullElse(type.getPackage().getImplementationVersion(), "");
    } catch (ClassNotFoundException | LinkageError absent) {
      return "";
    }
  }

  /** Jars that have been merged into one no longer state their versions. */
  private static void requireRecentMethods() {
    try {
      // ticker() came with 4.2, and setUseRfc9112TransferEncoding() with 4.2.13.
      EventExecutor.class.getMethod("ticker");
      HttpDecoderConfig.class.getMethod("setUseRfc9112TransferEncoding", boolean.class);
    } catch (NoSuchMethodException | NoClassDefFoundError missing) {
      throw tooOld("an older one", missing);
    }
  }

  private static IllegalStateException tooOld(String found, @Nullable Throwable cause) {
    return new IllegalStateException(
        "Evenkeel needs Netty %s or later, but found %s.".formatted(OLDEST, found)
            + " Import a newer io.netty:netty-bom, or under Spring Boot set netty.version.",
        cause);
  }
}
