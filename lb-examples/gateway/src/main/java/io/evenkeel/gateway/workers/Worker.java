package io.evenkeel.gateway.workers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.evenkeel.gateway.admin.Drain;
import io.evenkeel.gateway.config.ConfigFile;
import io.evenkeel.gateway.config.GatewayPlan;
import io.evenkeel.gateway.exit.Exit;
import io.evenkeel.gateway.server.Gateway;
import io.evenkeel.gateway.server.Inheritance;
import io.evenkeel.gateway.server.Link;
import io.evenkeel.gateway.server.Ports;
import io.evenkeel.netty.transport.Transport;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The inside of a worker process: a gateway that does as its supervisor says. */
public final class Worker {
  /** Makes a process a worker, and names its supervisor's socket. */
  public static final String FLAG = "--worker-of";

  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

  private final Transport transport;
  private final int threads;
  private final CompletableFuture<Gateway> started = new CompletableFuture<>();
  private final CompletableFuture<Void> stop = new CompletableFuture<>();
  private final CompletableFuture<Void> stopNow = new CompletableFuture<>();

  /** What the gateway loads next. The link's thread writes it. */
  private volatile @Nullable GatewayPlan prepared;

  public Worker(Transport transport, int threads) {
    this.transport = transport;
    this.threads = threads;
  }

  /** Serves until it is told to stop or the supervisor has gone, and drains. */
  public void run(Path supervisor) {
    new DefaultThreadFactory("evenkeel-link", true).newThread(() -> obey(supervisor)).start();
    stop.join();
    if (started.isDone()) {
      try (Gateway gateway = started.join()) {
        CompletableFuture.anyOf(gateway.drain(), stopNow).join();
      }
    }
  }

  /** From any thread, any number of times. */
  public void drain() {
    stop.complete(null);
  }

  private void obey(Path supervisor) {
    try (SocketChannel socket = SocketChannel.open(UnixDomainSocketAddress.of(supervisor))) {
      Link link = new Link(socket);
      while (true) {
        List<String> request = link.receive();
        try {
          String answer =
              execute(Command.valueOf(request.get(0)), request.subList(1, request.size()));
          link.send(Link.DONE, List.of(answer));
        } catch (RuntimeException failure) {
          Exit.ifOutOfMemory(failure);
          link.send(Link.FAILED, List.of(Failures.message(failure)));
        }
      }
    } catch (IOException gone) {
      // The kernel closes the supervisor's end however it dies, so no worker is left an orphan.
      LOG.warn("The supervisor has gone; worker process {} stops", ProcessHandle.current().pid());
    } finally {
      drain();
    }
  }

  private String execute(Command command, List<String> arguments) {
    switch (command) {
      case IS_READY -> {
        return String.valueOf(await(gateway().isReady()));
      }
      case STATUS -> {
        return new String(await(gateway().status()), UTF_8);
      }
      case METRICS -> {
        return await(gateway().metrics()).encode();
      }
      case SET_DRAINED -> {
        return String.valueOf(await(gateway().apply(Drain.decode(arguments.get(0)))));
      }
      case LEND -> {
        return gateway().lend().get(0).encode();
      }
      case ACCEPT -> gateway().acceptOnceReady();
      case END_LOAN -> gateway().endLoans();
      case RETIRE -> gateway().retire();
      case START -> start(arguments);
      case PREPARE -> prepare(arguments);
      case COMMIT -> commit();
      case ROLL_BACK -> dropPrepared();
      case REOPEN_ACCESS_LOG -> gateway().reopenAccessLog();
      case DRAIN -> drain();
      case ABORT -> {
        stopNow.complete(null);
        drain();
      }
    }
    return "";
  }

  private void start(List<String> arguments) {
    prepared = ConfigFile.parse(arguments.get(0), arguments.get(1));
    Inheritance inheritance =
        Inheritance.decode(
            arguments.subList(4, arguments.size()),
            Integer.parseInt(arguments.get(2)),
            Integer.parseInt(arguments.get(3)));
    started.complete(
        Gateway.start(
            () -> requireNonNull(prepared), transport, threads, true, first -> inheritance));
  }

  /** A worker that is on its way out must not hold up a reload of the others. */
  private void prepare(List<String> arguments) {
    if (!stop.isDone()) {
      GatewayPlan next = ConfigFile.parse(arguments.get(0), arguments.get(1));
      Ports ports = gateway().ports();
      ports.reserve(ports.wantedBy(next));
      prepared = next;
    }
  }

  private void commit() {
    try {
      if (!stop.isDone()) {
        await(gateway().reload());
      }
    } finally {
      dropPrepared();
    }
  }

  /** Lets go of a plan that was refused, and of the ports that were bound for it. */
  private void dropPrepared() {
    prepared = null;
    gateway().ports().release();
  }

  private Gateway gateway() {
    if (!started.isDone()) {
      throw new IllegalStateException("the worker has not started");
    }
    return started.join();
  }

  private static <T> T await(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }
}
