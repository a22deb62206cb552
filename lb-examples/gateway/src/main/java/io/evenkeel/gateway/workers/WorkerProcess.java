package io.evenkeel.gateway.workers;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.gateway.server.Link;
import io.evenkeel.gateway.server.StartException;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A worker as its supervisor sees it. Any thread may call it. */
final class WorkerProcess {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerProcess.class);
  private static final int HUNG_SECONDS = 30;

  final int number;
  final Process process;

  private final Path socketFile;
  private final ServerSocketChannel listener;

  /** Makes one call at a time, and owns the fields below. */
  private final ExecutorService caller =
      Executors.newSingleThreadExecutor(new DefaultThreadFactory("evenkeel-link", true));

  private @Nullable SocketChannel socket;
  private @Nullable Link link;

  /** Set once the link has failed, which means that the process is dead or about to be. */
  private volatile boolean lost;

  WorkerProcess(int number, JavaCommand java) throws IOException {
    this.number = number;
    // Only this user may enter a temporary folder, and it lasts only until the worker connects.
    socketFile = Files.createTempDirectory("evenkeel").resolve("link");
    listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      listener.bind(UnixDomainSocketAddress.of(socketFile));
      process = java.start(Worker.FLAG, socketFile.toString());
    } catch (IOException failure) {
      stopListening();
      throw failure;
    }
    process.onExit().thenRun(this::release);
  }

  /** Never blocks. The result always completes, since a worker that does not answer is killed. */
  CompletableFuture<String> call(Command command, List<String> arguments) {
    try {
      return CompletableFuture.supplyAsync(() -> exchange(command, arguments), caller);
    } catch (RejectedExecutionException exited) {
      return CompletableFuture.failedFuture(gone());
    }
  }

  CompletableFuture<String> call(Command command) {
    return call(command, List.of());
  }

  boolean isLost() {
    return lost;
  }

  private String exchange(Command command, List<String> arguments) {
    CompletableFuture<Boolean> inTime = new CompletableFuture<>();
    inTime.completeOnTimeout(false, HUNG_SECONDS, SECONDS).thenAccept(this::killUnless);
    try {
      if (link == null) {
        socket = listener.accept();
        link = new Link(socket);
        stopListening();
      }
      link.send(command.name(), arguments);
      List<String> answer = link.receive();
      if (answer.get(0).equals(Link.FAILED)) {
        throw new StartException(answer.get(1));
      }
      return answer.get(1);
    } catch (IOException failure) {
      throw gone();
    } finally {
      inTime.complete(true);
    }
  }

  private void killUnless(boolean answered) {
    if (!answered) {
      LOG.error("Worker {} has not answered for {} s; killing it", number, HUNG_SECONDS);
      process.destroyForcibly();
    }
  }

  private StartException gone() {
    lost = true;
    return new StartException("worker " + number + " has exited");
  }

  private void release() {
    stopListening(); // wakes a call that waits for the worker to connect
    caller.execute(() -> IOUtils.closeQuietly(socket));
    caller.shutdown();
  }

  private void stopListening() {
    IOUtils.closeQuietly(listener);
    FileUtils.deleteQuietly(socketFile.toFile().getParentFile());
  }
}
