package io.evenkeel.gateway.workers;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.gateway.admin.Drain;
import io.evenkeel.gateway.server.Inheritance;
import io.evenkeel.gateway.server.Loan;
import io.evenkeel.gateway.server.StartException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** The workers that serve, and what all of them must agree on: the configuration and the drains. */
final class Fleet {
  private static final int QUERY_SECONDS = 2;

  /** The metrics page grows with the file, so a worker gets one more second for each of these. */
  private static final int FILE_CHARS_PER_SECOND = 50_000;

  private final String fileName;
  private final int size;
  private final Map<Integer, WorkerProcess> serving = new ConcurrentSkipListMap<>();

  /** Workers join side by side, but never during a change, which they would miss. */
  private final ReadWriteLock lock = new ReentrantReadWriteLock();

  // Written under the lock.
  private volatile String text;
  private final Map<UpstreamName, Drain> drained = new ConcurrentHashMap<>();

  /** What the gateway before this one offers. It is empty once that has been taken over. */
  private List<Loan> loans = List.of();

  Fleet(String fileName, String text, int size) {
    this.size = size;
    this.fileName = fileName;
    this.text = text;
  }

  /** Blocks until the worker serves. It gets the text in force, whatever the file now holds. */
  void join(WorkerProcess worker) {
    lock.readLock().lock();
    try {
      List<String> arguments =
          new ArrayList<>(
              List.of(fileName, text, String.valueOf(worker.number - 1), String.valueOf(size)));
      arguments.addAll(new Inheritance(loans, drains(), 0, 1).encode());
      worker.call(Command.START, arguments).join();
      serving.put(worker.number, worker);
    } finally {
      lock.readLock().unlock();
    }
  }

  /** Before any worker joins. */
  void inherit(Inheritance from) {
    loans = from.loans();
    from.drains()
        .forEach(drain -> drained.put(new UpstreamName(drain.pool(), drain.address()), drain));
  }

  /** Blocks. A worker that joins later binds its own sockets. */
  void acceptOnceReady() {
    lock.writeLock().lock();
    try {
      if (tell(Command.ACCEPT).texts().size() < size) {
        throw new StartException("a worker was lost during the take-over");
      }
      loans = List.of();
    } finally {
      lock.writeLock().unlock();
    }
  }

  List<Drain> drains() {
    return List.copyOf(drained.values());
  }

  void leave(WorkerProcess worker) {
    serving.remove(worker.number, worker);
  }

  /** Blocks. No worker changes until all have read the text and bound its ports. */
  void reload(String next) {
    lock.writeLock().lock();
    try {
      Answers prepared = tell(Command.PREPARE, fileName, next);
      if (!prepared.refusals().isEmpty()) {
        tell(Command.ROLL_BACK);
        throw prepared.firstRefusal();
      }
      Answers committed = tell(Command.COMMIT);
      if (committed.texts().isEmpty() && !committed.refusals().isEmpty()) {
        throw committed.firstRefusal();
      }
      text = next;
      // Their replacements will run what the others now do.
      committed.refusals().keySet().forEach(worker -> worker.call(Command.DRAIN));
      forgetRemovedUpstreams();
    } finally {
      lock.writeLock().unlock();
    }
  }

  /** Blocks. A worker that joins meanwhile opens the file anyway. */
  void reopenAccessLog() {
    tell(Command.REOPEN_ACCESS_LOG);
  }

  /** An upstream that leaves the file and later returns is no longer drained. */
  private void forgetRemovedUpstreams() {
    Collection<String> pages =
        drained.isEmpty() ? List.of() : tell(Command.STATUS).texts().values();
    if (!pages.isEmpty()) {
      drained.keySet().retainAll(new MergedStatus(pages).upstreams());
    }
  }

  /** Blocks. Returns whether any worker knows the upstream. */
  boolean apply(Drain drain) {
    UpstreamName upstream = new UpstreamName(drain.pool(), drain.address());
    lock.writeLock().lock();
    try {
      boolean found = tell(Command.SET_DRAINED, drain.encode()).requireAny().containsValue("true");
      if (found && drain.mode() != Drain.Mode.RESTORED) {
        drained.put(upstream, drain);
      } else {
        drained.remove(upstream);
      }
      return found;
    } finally {
      lock.writeLock().unlock();
    }
  }

  /** Never blocks. A worker that is slow to answer is left out. */
  CompletableFuture<Answers> ask(Command query) {
    return ask(query, QUERY_SECONDS);
  }

  CompletableFuture<Answers> askForMetrics() {
    return ask(Command.METRICS, QUERY_SECONDS + text.length() / FILE_CHARS_PER_SECOND);
  }

  private CompletableFuture<Answers> ask(Command query, int seconds) {
    return Answers.gather(
        serving.values(), worker -> worker.call(query).orTimeout(seconds, SECONDS));
  }

  Answers tell(Command command, String... arguments) {
    return Answers.gather(serving.values(), worker -> worker.call(command, List.of(arguments)))
        .join();
  }
}
