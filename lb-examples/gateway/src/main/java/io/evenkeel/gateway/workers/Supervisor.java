package io.evenkeel.gateway.workers;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.toSet;

import io.evenkeel.gateway.admin.CompressedText;
import io.evenkeel.gateway.admin.Drain;
import io.evenkeel.gateway.config.AdminPlan;
import io.evenkeel.gateway.config.Bind;
import io.evenkeel.gateway.config.ConfigException;
import io.evenkeel.gateway.config.ConfigFile;
import io.evenkeel.gateway.config.GatewayPlan;
import io.evenkeel.gateway.config.ListenerPlan;
import io.evenkeel.gateway.exit.EventLoopWatch;
import io.evenkeel.gateway.exit.Exit;
import io.evenkeel.gateway.log.ProcessLogEncoder;
import io.evenkeel.gateway.server.AdminListener;
import io.evenkeel.gateway.server.Inheritance;
import io.evenkeel.gateway.server.LastReload;
import io.evenkeel.gateway.server.Loan;
import io.evenkeel.gateway.server.Port;
import io.evenkeel.gateway.server.Ports;
import io.evenkeel.gateway.server.Replaceable;
import io.evenkeel.gateway.server.StartException;
import io.evenkeel.netty.transport.Transport;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the workers and serves the admin listener over all of them. It serves no traffic. */
public final class Supervisor implements Replaceable, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
  private static final int ABORT_SECONDS = 5;

  private final Path file;
  private final Fleet fleet;
  private final List<Slot> slots;
  private final EventLoopGroup group;
  private final Ports adminPorts;
  private final AdminListener admin = new AdminListener(this);

  /** Changes wait for files, ports and workers, so they are made here, off the event loop. */
  private final ExecutorService changer =
      Executors.newSingleThreadExecutor(new DefaultThreadFactory("evenkeel-reload", true));

  private final LastReload lastReload = new LastReload();

  /** The one in force. After the start only the changer's thread writes it. */
  private volatile GatewayPlan plan;

  private volatile boolean draining;

  /** Reads the file, or throws. */
  public Supervisor(Path file, int workers, JavaCommand java, Transport transport) {
    String text = ConfigFile.text(file);
    this.file = file;
    this.plan = ConfigFile.parse(file.toString(), text);
    requireShareable(plan);
    plan.memory().requireRoom(); // The workers get the same JVM flags as this process.
    this.fleet = new Fleet(file.toString(), text, workers);
    this.slots =
        IntStream.rangeClosed(1, workers)
            .mapToObj(number -> new Slot(number, java, fleet))
            .toList();
    this.group = transport.newEventLoopGroup(1);
    EventLoopWatch.watch(group);
    this.adminPorts = Ports.exclusive(transport, group);
  }

  /** Throws if the plan has a listener that several processes cannot share. */
  public static void requireShareable(GatewayPlan plan) {
    for (Bind bind : listenerBinds(plan)) {
      if (!(bind.address() instanceof InetSocketAddress inet)) {
        throw new ConfigException(
            bind.place() + ": workers cannot share a Unix socket; use a TCP port, or no --workers");
      }
      if (inet.getPort() == 0) {
        throw new ConfigException(
            bind.place() + ": workers cannot share port 0; name a port, or use no --workers");
      }
    }
  }

  /** Throws if a port is taken. The result completes when every worker listens. */
  public CompletableFuture<Void> start(Inheritance inheritance) {
    adminPorts.inherit(inheritance);
    fleet.inherit(inheritance);
    adminPorts.reserve(adminBinds(plan));
    Port.requireFree(listenerBinds(plan).stream().filter(bind -> !inheritance.has(bind)).toList());
    followPlan();
    if (inheritance.loans().isEmpty()) {
      adminPorts.startAccepting();
    }
    slots.forEach(Slot::start);
    return all(slot -> slot.started);
  }

  @Override
  public GatewayPlan plan() {
    return plan;
  }

  @Override
  public void onReload(Runnable action) {
    lastReload.onSuccess(action);
  }

  @Override
  public List<Loan> lend() {
    if (draining) {
      throw new StartException("the gateway is shutting down");
    }
    return Stream.concat(
            Stream.of(adminPorts.lend()),
            fleet.tell(Command.LEND).texts().values().stream().map(Loan::decode))
        .toList();
  }

  @Override
  public void endLoans() {
    adminPorts.endLoan();
    fleet.tell(Command.END_LOAN);
  }

  @Override
  public List<Drain> drains() {
    return fleet.drains();
  }

  @Override
  public void acceptOnceReady() {
    fleet.acceptOnceReady();
    adminPorts.startAccepting();
  }

  @Override
  public void retire() {
    draining = true;
    adminPorts.leave();
    admin.retire();
    fleet.tell(Command.RETIRE);
  }

  @Override
  public CompletionStage<Void> reload() {
    return all(slot -> slot.started)
        .thenRunAsync(this::reloadNow, changer)
        .whenComplete(
            (done, failure) -> {
              Exit.ifOutOfMemory(failure);
              if (failure == null) {
                lastReload.succeeded();
                LOG.info("Reloaded all workers");
              } else {
                lastReload.failed(Failures.message(failure));
                LOG.error("Not reloaded: {}", Failures.message(failure));
              }
            });
  }

  private void reloadNow() {
    try {
      applyFile();
    } catch (RuntimeException failure) {
      fleet.reopenAccessLog();
      throw failure;
    }
  }

  private void applyFile() {
    if (draining) {
      throw new StartException("the gateway is shutting down");
    }
    String text = ConfigFile.text(file);
    GatewayPlan next = ConfigFile.parse(file.toString(), text);
    requireShareable(next);
    next.memory().requireRoom();
    Set<String> held = listenerBinds(plan).stream().map(Port::identity).collect(toSet());
    try {
      adminPorts.reserve(adminBinds(next));
      Port.requireFree(
          listenerBinds(next).stream()
              .filter(bind -> !held.contains(Port.identity(bind)))
              .toList());
      fleet.reload(text);
      plan = next;
      followPlan();
    } finally {
      adminPorts.release();
    }
  }

  /** The parts of the plan that are the supervisor's own. */
  private void followPlan() {
    ProcessLogEncoder.useJson(plan.reporting().jsonLog());
    plan.warnings().forEach(LOG::warn);
    admin.follow(plan.admin(), adminPorts.replace(adminBinds(plan)));
  }

  private static List<Bind> listenerBinds(GatewayPlan plan) {
    return plan.listeners().stream().map(ListenerPlan::bind).toList();
  }

  private static List<Bind> adminBinds(GatewayPlan plan) {
    return Stream.ofNullable(plan.admin()).map(AdminPlan::bind).toList();
  }

  /** Once all have started one ready worker is enough, or each crash would cost all traffic. */
  @Override
  public CompletionStage<Boolean> isReady() {
    if (draining) {
      return completedFuture(false);
    }
    return fleet
        .ask(Command.IS_READY)
        .thenApply(
            answers -> {
              int ready = Collections.frequency(answers.texts().values(), "true");
              return ready > 0 && all(slot -> slot.started).isDone() && !draining;
            });
  }

  @Override
  public CompletionStage<byte[]> status() {
    return fleet
        .ask(Command.STATUS)
        .thenApplyAsync(
            answers -> new MergedStatus(answers.requireAny().values()).json(lastReload.describe()));
  }

  @Override
  public CompletionStage<CompressedText> metrics() {
    return fleet.askForMetrics().thenApplyAsync(answers -> MergedMetrics.of(answers.requireAny()));
  }

  @Override
  public CompletionStage<Boolean> apply(Drain drain) {
    return CompletableFuture.supplyAsync(() -> fleet.apply(drain), changer);
  }

  /** Begins the shutdown. The result completes when the last worker has exited. */
  public CompletableFuture<Void> drain() {
    draining = true;
    slots.forEach(slot -> slot.stop(Command.DRAIN));
    return all(slot -> slot.ended);
  }

  /** Cuts whatever is still open, and waits until the workers have gone. */
  @Override
  public void close() {
    draining = true;
    changer.shutdown();
    slots.forEach(slot -> slot.stop(Command.ABORT));
    all(slot -> slot.ended).completeOnTimeout(null, ABORT_SECONDS, SECONDS).join();
    slots.forEach(Slot::kill);
    all(slot -> slot.ended).join();
    group.shutdownGracefully(0, 2, SECONDS).awaitUninterruptibly();
  }

  private CompletableFuture<Void> all(Function<Slot, CompletableFuture<Void>> stage) {
    return CompletableFuture.allOf(slots.stream().map(stage).toArray(CompletableFuture<?>[]::new));
  }
}
