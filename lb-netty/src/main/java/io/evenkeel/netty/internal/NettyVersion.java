package io.evenkeel.netty.internal;

import io.netty.util.Version;
import io.netty.util.concurrent.EventExecutor;

/** Names a Netty that is too old before it can show as a linkage error. */
public final class NettyVersion {
  private NettyVersion() {}

  public static void requireSupported() {
    try {
      EventExecutor.class.getMethod("ticker");
    } catch (NoSuchMethodException tooOld) {
      Version found = Version.identify(EventExecutor.class.getClassLoader()).get("netty-common");
      throw new IllegalStateException(
          "Evenkeel needs Netty 4.2, but found "
              + (found == null ? "an older one" : found.artifactVersion())
              + ". Import io.netty:netty-bom 4.2, or under Spring Boot set netty.version.",
          tooOld);
    }
  }
}
