package io.evenkeel.origin.connection;

import java.io.Closeable;
import java.io.IOException;
import org.slf4j.LoggerFactory;

/** Closes what nobody is left to hear about. */
final class Quietly {
  private Quietly() {}

  static void close(Closeable resource) {
    try {
      resource.close();
    } catch (IOException failure) {
      LoggerFactory.getLogger(Quietly.class).debug("Could not close", failure);
    }
  }

  /** Interrupts the thread and waits for its end. */
  static void stop(Thread thread) {
    thread.interrupt();
    try {
      thread.join();
    } catch (InterruptedException impatient) {
      Thread.currentThread().interrupt();
    }
  }
}
