package io.evenkeel.netty.schedule;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.Outcome;
import io.netty.channel.Channel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/** One seed's clients, origins and troubles, stepped in a random order and then judged. */
final class Run {
  private static final int MOST_STEPS = 1_000_000;

  /** How far the clock may creep in one run. Even with a drip's pause, no timeout is as short. */
  private static final long MOST_CREEP = MILLISECONDS.toNanos(4500);

  final Dice dice;
  final Plan plan;
  final VirtualLoop loop = new VirtualLoop();
  final Buffers buffers = new Buffers();
  final Map<String, Call> calls = new LinkedHashMap<>();
  final Memory memory;
  final Setup setup;
  int step;

  private final Set<String> seen;
  private final Consumer<String> trace;
  private final List<VirtualSocket> clientSockets = new ArrayList<>();
  private final Map<VirtualSocket, Boolean> speaksHttp2 = new LinkedHashMap<>();
  private final List<Peer> peers = new ArrayList<>();
  private final List<Actor> actors = new ArrayList<>();
  private final int stepsPerHedge;
  private long crept;
  private int nextWaking;

  /** Adds to {@code seen} the situations that it reaches. The trace may be null. */
  Run(long seed, Set<String> seen, Consumer<String> trace) {
    this.seen = seen;
    this.trace = trace;
    dice = new Dice(seed);
    plan = new Plan(dice);
    stepsPerHedge = dice.pick(List.of(2, 10, 40));
    memory = new Memory(this);
    actors.add(memory);
    setup = new Setup(this);
    note("the plan is", plan.toString());
  }

  void play() {
    for (int left = dice.between(1, 4); left > 0; left--) {
      connectClient();
    }
    int calm = dice.pick(List.of(10, 40, 150, 600));
    for (int troubles = dice.between(1, 10); troubles > 0; troubles--) {
      for (int steps = dice.between(0, calm); steps > 0 && takeStep(); steps--) {}
      makeTrouble();
    }
    // A reset behind a relayed half-close takes a second to notice.
    pass(plan.drips ? MINUTES.toNanos(10) : plan.tunnels || plan.relays() ? SECONDS.toNanos(2) : 0);
    if (!plan.peersStall) {
      calls
          .values()
          .forEach(call -> call.check(!call.begun || call.isSettled(), "hangs until a timeout"));
      if (!plan.relays()) {
        checkNoLeaseIsOpen();
      }
    }
    pass(MINUTES.toNanos(10));
    checkNoLeaseIsOpen();
    if (!plan.originsFail && !plan.timePasses && peers.stream().noneMatch(Peer::isStalledOrigin)) {
      checkBlame();
    }
    checkClosed(clientSockets);
    checkClosed(
        speaksHttp2.keySet().stream().filter(it -> !plan.warm && !speaksHttp2.get(it)).toList());
    calls.values().forEach(Call::checkOutcome);

    CompletionStage<Void> closed = setup.close();
    pass(MINUTES.toNanos(1));
    assertThat(closed.toCompletableFuture()).as("the shutdown").isCompleted();
    checkClosed(speaksHttp2.keySet());
    assertThat(loop.nanosToNextTimer()).as("a timer is left").isNegative();
    assertThat(buffers.unreleased()).as("unreleased buffers").isEmpty();
    memory.checkOutcome();
  }

  /** With sound origins, neither a lost race nor a short budget may count for or against one. */
  private void checkBlame() {
    assertThat(setup.outcomes).as("blame").doesNotContain(Outcome.FAILURE, Outcome.TIMEOUT);
    long busy =
        calls.values().stream()
            .flatMap(call -> call.answers.stream())
            .filter(answer -> answer.begun && answer.status == 503)
            .count();
    assertThat(setup.outcomes.stream().filter(Outcome::isFault).count())
        .as("faults, of which each needs a 503")
        .isLessThanOrEqualTo(busy);
    assertThat(Collections.frequency(setup.outcomes, Outcome.SUCCESS))
        .as("successes, of which each request has one at most")
        .isLessThanOrEqualTo(calls.size());
  }

  /** Ends what a failed run would leave on Netty's global executor. */
  void abandon() {
    setup.close();
  }

  private void checkNoLeaseIsOpen() {
    assertThat(setup.members.stream().mapToInt(Member::inFlight).sum()).as("open leases").isZero();
  }

  private static void checkClosed(Collection<VirtualSocket> sockets) {
    assertThat(sockets.stream().filter(Channel::isOpen).map(socket -> socket.name))
        .as("open sockets")
        .isEmpty();
  }

  private boolean takeStep() {
    assertThat(++step < MOST_STEPS).as("the run comes to rest").isTrue();
    List<Runnable> steps = new ArrayList<>();
    nextWaking = Integer.MAX_VALUE;
    actors.forEach(actor -> actor.offer(steps));
    if (loop.hasWork()) {
      steps.add(() -> loop.runTasks(dice.oneIn(4) ? 1 : 100));
    }
    if (!setup.awaited.isEmpty() && (steps.isEmpty() || dice.oneIn(8))) {
      steps.add(() -> setup.awaited.remove(dice.between(0, setup.awaited.size() - 1)).run());
    }
    if (plan.hedges && dice.oneIn(stepsPerHedge)) {
      offerToReachHedge(steps);
    }
    if (!steps.isEmpty()) {
      dice.pick(steps).run();
    } else if (nextWaking != Integer.MAX_VALUE) {
      step = nextWaking;
    } else {
      return false;
    }
    return true;
  }

  private void offerToReachHedge(List<Runnable> steps) {
    long next = loop.nanosToNextTimer();
    if (next > 0 && next <= Setup.HEDGE_DELAY.toNanos() && crept + next <= MOST_CREEP) {
      steps.add(() -> creep(next));
    }
  }

  /** Lets this much time pass, though only while nothing else can happen. */
  private void pass(long nanos) {
    for (long left = nanos; ; ) {
      while (takeStep()) {}
      long next = loop.nanosToNextTimer();
      if (next < 0 || next > left) {
        return;
      }
      left -= next;
      advance(next);
    }
  }

  private void advance(long nanos) {
    note("the clock", "moves by " + Duration.ofNanos(nanos));
    loop.advance(nanos);
  }

  private void makeTrouble() {
    List<Runnable> troubles = new ArrayList<>();
    List<Peer> present = peers.stream().filter(peer -> !peer.isGone()).toList();
    if (!present.isEmpty()) {
      Peer peer = dice.pick(present);
      troubles.add(peer::nap);
      if (peer.isClient ? plan.clientsFail : plan.originsFail) {
        troubles.addAll(Collections.nCopies(3, peer::fail));
      }
      if (plan.peersStall) {
        troubles.add(peer::stall);
      }
    }
    if (plan.timePasses) {
      troubles.add(() -> advance(Math.max(0, loop.nanosToNextTimer())));
      troubles.add(() -> advance(SECONDS.toNanos(dice.between(1, 10))));
    }
    if (plan.reloads) {
      troubles.add(setup::reload);
    }
    if (plan.evicts) {
      troubles.add(setup::evict);
    }
    troubles.add(this::connectClient);
    dice.pick(troubles).run();
  }

  private void connectClient() {
    VirtualSocket socket = new VirtualSocket(this, "client socket " + clientSockets.size(), true);
    clientSockets.add(socket);
    actors.add(socket);
    boolean http2 = plan.entry == Plan.Entry.INITIALIZER && dice.oneIn(3);
    add(http2 ? new Http2Peer(this, socket, true) : new Http1Caller(this, socket));
    setup.serve(socket);
    loop.register(socket);
  }

  private void add(Peer peer) {
    peers.add(peer);
    actors.add(peer);
  }

  // For the actors.

  /** Moves the clock while work is going on, unless that could bring a timeout about. */
  void creep(long nanos) {
    if (crept + nanos <= MOST_CREEP) {
      crept += nanos;
      advance(nanos);
    }
  }

  /** Whether a client that does nothing wrong must get all its answers, as things stand. */
  boolean owesAnswers() {
    return plan.owesAnswers() && !memory.hasShed();
  }

  boolean isBusy() {
    return calls.values().stream().anyMatch(call -> call.begun && !call.isSettled());
  }

  Channel newUpstreamSocket(boolean http2) {
    VirtualSocket socket = new VirtualSocket(this, "upstream socket " + speaksHttp2.size(), false);
    speaksHttp2.put(socket, http2);
    actors.add(socket);
    return socket;
  }

  void accept(VirtualSocket socket) {
    saw("entry by " + plan.entry);
    add(
        speaksHttp2.get(socket)
            ? new Http2Peer(this, socket, false)
            : new Http1Origin(this, socket));
  }

  Call newCall(Peer client, boolean mayUpgrade, boolean http10) {
    Call call = new Call(this, client, calls.size(), mayUpgrade, http10);
    calls.put(call.path, call);
    return call;
  }

  void forfeitConnectionOf(Call call) {
    call.forfeited = true;
    peers.stream()
        .filter(peer -> peer instanceof Http1Caller && peer.parties.contains(call))
        .forEach(Peer::forfeit);
  }

  void wakeBy(int step) {
    nextWaking = Math.min(nextWaking, step);
  }

  void saw(String situation) {
    seen.add(situation);
  }

  void note(String who, String what) {
    if (trace != null) {
      trace.accept(who + " " + what);
    }
  }

  void note(String who, String what, String bytes) {
    if (trace != null) {
      String start = bytes.substring(0, Math.min(bytes.length(), 200));
      note(
          who,
          what
              + " "
              + bytes.length()
              + ": "
              + start.replace("\r\n", "|").replaceAll("[^ -~]", "."));
    }
  }
}
