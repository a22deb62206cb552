package io.evenkeel.netty.internal.channel;

import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.util.Version;
import io.netty.util.concurrent.EventExecutor;

/** Checks Netty's version, so that an old one gives a clear message instead of a linkage error. */
public final class NettyVersion {
  private NettyVersion() {}

  public static void requireSupported() {
    String artifact = "netty-common";
    try {
      // ticker() came with 4.2, and setUseRfc9112TransferEncoding() with 4.2.13.
      EventExecutor.class.getMethod("ticker");
      artifact = "netty-codec-http";
      HttpDecoderConfig.class.getMethod("setUseRfc9112TransferEncoding", boolean.class);
    } catch (NoSuchMethodException | NoClassDefFoundError tooOld) {
      Version found = Version.identify(EventExecutor.class.getClassLoader()).get(artifact);
      throw new IllegalStateException(
          "Evenkeel needs Netty 4.2.13 or later, but found "
              + (found == null ? "an older " + artifact : artifact + " " + found.artifactVersion())
              + ". Import a newer io.netty:netty-bom, or under Spring Boot set netty.version.",
          tooOld);
    }
  }
}
