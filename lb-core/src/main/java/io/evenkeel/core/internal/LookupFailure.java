package io.evenkeel.core.internal;

import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.CompletionException;

/**
 * What a failed lookup says about a name. The JDK throws one exception for every failure, and only
 * its message, which comes from the C library, tells them apart.
 */
public enum LookupFailure {
  NO_SUCH_NAME,
  /** Any failure that is not known to mean something else. */
  OUTAGE,
  /** The JDK has repeated a failure from its cache, which does not keep the reason. */
  REPEATED;

  /** EAI_NONAME and EAI_NODATA in the words of each platform, and the JDK's own hosts file. */
  private static final List<String> NO_SUCH_NAME_WORDS =
      List.of(
          "Name or service not known",
          "No address associated with hostname",
          "Name does not resolve",
          "Name has no usable address",
          "nodename nor servname provided",
          "No such host is known",
          " in hosts file ");

  public static LookupFailure of(String host, Throwable failure) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    String message = cause instanceof UnknownHostException ? cause.getMessage() : null;
    if (message == null) {
      return OUTAGE;
    }
    if (message.equals(host)) {
      return REPEATED;
    }
    return NO_SUCH_NAME_WORDS.stream().anyMatch(message::contains) ? NO_SUCH_NAME : OUTAGE;
  }
}
