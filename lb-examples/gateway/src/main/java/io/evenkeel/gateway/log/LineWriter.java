package io.evenkeel.gateway.log;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.atomic.LongAdder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes whole lines in batches, and counts those that it cannot. Confined to the log's thread. */
final class LineWriter {
  private static final Logger LOG = LoggerFactory.getLogger(LineWriter.class);

  /** Linux writes this much to a pipe in one piece, so workers that share it do not mix lines. */
  private static final int BATCH_BYTES = 4096;

  private final ByteArrayOutputStream batch = new ByteArrayOutputStream(BATCH_BYTES);
  private final LongAdder dropped;
  private OutputStream out = OutputStream.nullOutputStream();
  private int lines;
  private boolean failing;

  LineWriter(LongAdder dropped) {
    this.dropped = dropped;
  }

  void write(byte[] line) {
    if (batch.size() + line.length > BATCH_BYTES) {
      flush();
    }
    batch.writeBytes(line);
    lines++;
  }

  void flush() {
    if (lines == 0) {
      return;
    }
    try {
      batch.writeTo(out);
      failing = false;
    } catch (IOException failure) {
      dropped.add(lines);
      if (!failing) {
        LOG.error(
            "Cannot write the access log, so its lines are dropped: {}", failure.getMessage());
      }
      failing = true;
    }
    batch.reset();
    lines = 0;
  }

  void switchTo(OutputStream next) {
    flush();
    try {
      out.close();
    } catch (IOException failure) {
      LOG.warn("Cannot close the access log: {}", failure.getMessage());
    }
    out = next;
  }
}
