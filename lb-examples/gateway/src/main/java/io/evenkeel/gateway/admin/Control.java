package io.evenkeel.gateway.admin;

import java.util.concurrent.CompletionStage;

/**
 * What the admin routes may see and do, in one process or over several. No method blocks. A
 * failure's message is for the operator.
 */
public interface Control {
  CompletionStage<Boolean> isReady();

  /** The JSON for {@code /status}. */
  CompletionStage<byte[]> status();

  /** The Prometheus text for {@code /metrics}. */
  CompletionStage<CompressedText> metrics();

  /** Reads the file again. If that fails, nothing has changed. */
  CompletionStage<Void> reload();

  /** Drains or restores an upstream. The result is false if the pool has no such upstream. */
  CompletionStage<Boolean> apply(Drain drain);
}
