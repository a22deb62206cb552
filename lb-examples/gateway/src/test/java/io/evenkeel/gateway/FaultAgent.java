package io.evenkeel.gateway;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.EventLoop;
import io.netty.util.concurrent.FastThreadLocalThread;
import io.netty.util.internal.InternalThreadLocalMap;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.slf4j.LoggerFactory;

/**
 * A Java agent that causes a fault inside a child gateway when a test asks for one. Workers inherit
 * it with the other JVM flags. The gateway itself knows nothing of it.
 */
public final class FaultAgent {
  enum Fault {
    /** Fills the heap, keeps it full, and tells nobody of the errors. */
    FULL_HEAP,
    /** Uses up direct memory and tells nobody, so that the next read from a socket fails. */
    FULL_DIRECT_MEMORY,
    HEAP_ERROR_UNCAUGHT,
    HEAP_ERROR_LOGGED_AS_A_CAUSE,
    DIRECT_ERROR_IN_A_TASK,
    /** Writes to standard error until that blocks, and then runs out of heap. */
    HEAP_ERROR_WITH_A_FULL_PIPE,
    OTHER_ERRORS,
    DEAD_EVENT_LOOP
  }

  /** More than the heap or the direct memory of any gateway that has this agent. */
  private static final int TOO_MUCH = 1 << 30;

  /** A full pipe holds 16 pages, of which the first and the last may be partly used. */
  private static final int PIPE_BYTES = 14 * 4096;

  private static volatile Object held;

  private FaultAgent() {}

  /** The JVM flag that loads this class from the test classes. */
  static String flag(Path folder) throws IOException {
    Manifest manifest = new Manifest();
    Attributes attributes = manifest.getMainAttributes();
    attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
    attributes.put(Attributes.Name.CLASS_PATH, Path.of("target/test-classes").toUri().toString());
    attributes.putValue("Premain-Class", FaultAgent.class.getName());
    Path jar = folder.resolve("agent.jar");
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    return "-javaagent:" + jar;
  }

  /** Asks a process that runs in this folder for the fault. */
  static void cause(Fault fault, Path folder, ProcessHandle process) throws IOException {
    Path draft = Files.writeString(folder.resolve("draft"), fault.name());
    Files.move(draft, folder.resolve("fault-" + process.pid()));
  }

  public static void premain(String unused) {
    Thread thread = new Thread(FaultAgent::awaitRequest, "fault-agent");
    thread.setDaemon(true);
    thread.start();
  }

  private static void awaitRequest() {
    Path request = Path.of("fault-" + ProcessHandle.current().pid());
    while (!Files.exists(request)) {
      LockSupport.parkNanos(MILLISECONDS.toNanos(10));
    }
    // No exit may wait for the shutdown hooks, so this one never finishes.
    Runtime.getRuntime().addShutdownHook(new Thread(() -> new CompletableFuture<>().join()));
    try {
      run(Fault.valueOf(Files.readString(request)));
    } catch (IOException | ReflectiveOperationException failure) {
      throw new IllegalStateException(failure);
    }
  }

  private static void run(Fault fault) throws IOException, ReflectiveOperationException {
    switch (fault) {
      case FULL_HEAP -> keepHeapFull();
      case FULL_DIRECT_MEMORY -> anEventLoop().execute(FaultAgent::fillDirectMemory);
      case HEAP_ERROR_UNCAUGHT -> held = new byte[TOO_MUCH];
      case HEAP_ERROR_LOGGED_AS_A_CAUSE -> {
        try {
          held = new byte[TOO_MUCH];
        } catch (OutOfMemoryError full) {
          LoggerFactory.getLogger("library").warn("Failed", new CompletionException(full));
        }
      }
      case DIRECT_ERROR_IN_A_TASK ->
          anEventLoop().execute(() -> held = ByteBufAllocator.DEFAULT.directBuffer(TOO_MUCH));
      case HEAP_ERROR_WITH_A_FULL_PIPE -> {
        fillStandardError();
        held = new byte[TOO_MUCH];
      }
      case OTHER_ERRORS -> {
        anEventLoop()
            .execute(
                () -> {
                  throw new StackOverflowError("in a task");
                });
        throw new StackOverflowError("in a thread");
      }
      case DEAD_EVENT_LOOP ->
          anEventLoop()
              .execute(
                  () -> {
                    throw new Unloggable();
                  });
    }
  }

  /** It also takes whatever the gateway releases in order to exit. */
  private static void keepHeapFull() {
    for (int size = 1 << 16; ; size = Math.max(1, size / 16)) {
      try {
        while (true) {
          Object[] link = new Object[size];
          link[0] = held;
          held = link;
        }
      } catch (OutOfMemoryError swallowed) {
        // Smaller arrays fill the gaps.
      }
    }
  }

  private static void fillDirectMemory() {
    for (int size = 1 << 16; size >= 64; size /= 2) {
      try {
        while (true) {
          held = new Object[] {held, ByteBufAllocator.DEFAULT.directBuffer(size)};
        }
      } catch (OutOfMemoryError swallowed) {
        // Smaller buffers fill the gaps.
      }
    }
    System.err.println("The agent holds all direct memory");
  }

  /** Starts a write that is larger than a pipe, and waits until the pipe has filled. */
  private static void fillStandardError() throws IOException {
    new Thread(() -> System.err.write(new byte[1 << 20], 0, 1 << 20)).start();
    try (FileInputStream pipe = new FileInputStream("/proc/self/fd/2")) {
      while (pipe.available() < PIPE_BYTES) {
        LockSupport.parkNanos(MILLISECONDS.toNanos(10));
      }
    }
  }

  /** Finds the loop among the thread-local values of its thread, where Netty records it. */
  private static EventLoop anEventLoop() throws ReflectiveOperationException {
    Field field = FastThreadLocalThread.class.getDeclaredField("threadLocalMap");
    field.setAccessible(true);
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread instanceof FastThreadLocalThread
          && field.get(thread) instanceof InternalThreadLocalMap values) {
        for (int index = 0; index <= InternalThreadLocalMap.lastVariableIndex(); index++) {
          if (values.indexedVariable(index) instanceof EventLoop loop) {
            return loop;
          }
        }
      }
    }
    throw new IllegalStateException("no event loop is running");
  }

  /** An event loop survives a task that throws, but not a failure to log what it threw. */
  private static final class Unloggable extends RuntimeException {
    private static final long serialVersionUID = 1;

    @Override
    public String getMessage() {
      throw new InternalError("the agent killed this loop");
    }
  }
}
