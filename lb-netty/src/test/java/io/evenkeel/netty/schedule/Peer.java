package io.evenkeel.netty.schedule;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A client or an origin at the far end of one cable. */
abstract class Peer implements Actor {
  final Run run;
  final VirtualSocket proxy;
  final boolean isClient;
  final List<Party> parties = new ArrayList<>();
  final StringBuilder unsent = new StringBuilder();

  /** It half-closes once all is sent. */
  boolean ending;

  boolean inputEnded;

  /** A write found the connection reset. */
  boolean wasReset;

  private final String name;
  private final Cable.End socket;
  private boolean outputEnded;
  private boolean brokeOff;
  private boolean stalled;
  private int wakesAt;
  private long bytesRead;

  Peer(Run run, VirtualSocket proxy, boolean isClient) {
    this.run = run;
    this.proxy = proxy;
    this.isClient = isClient;
    this.name = "the peer of " + proxy.name;
    this.socket = proxy.cable.peer;
    if (isClient) {
      nap();
    }
  }

  abstract void receive(String text);

  /** The proxy has ended its output in good order. */
  abstract void onEndOfInput();

  abstract void offerToSpeak(List<Runnable> steps);

  /** Does something disruptive that only its protocol can. */
  abstract void disrupt();

  @Override
  public final void offer(List<Runnable> steps) {
    if (isGone() || stalled) {
      return;
    }
    if (run.step < wakesAt) {
      run.wakeBy(wakesAt);
      return;
    }
    if (!inputEnded && socket.isReadable()) {
      steps.add(this::read);
    }
    if (!outputEnded && (unsent.isEmpty() ? ending : socket.isWritable())) {
      steps.add(this::write);
    }
    if (!ending) {
      offerToSpeak(steps);
    }
    if (inputEnded
        && (outputEnded || (unsent.isEmpty() && parties.stream().allMatch(Party::isQuiet)))) {
      steps.add(this::close);
    }
  }

  final boolean isGone() {
    return socket.isClosed();
  }

  final boolean isStalledOrigin() {
    return !isClient && (stalled || parties.stream().anyMatch(party -> party.frozen));
  }

  private void read() {
    try {
      String text = socket.read();
      if (text == null) {
        inputEnded = true;
        onEndOfInput();
      } else {
        receiveUpToEachReport(text);
        if (brokeOff) {
          unsent.setLength(0); // an acknowledgement would land inside the frame that it broke off
        }
      }
    } catch (IOException reset) {
      close();
    }
  }

  /** Stops wherever the proxy reported a call's end, to see whether that call is whole by then. */
  private void receiveUpToEachReport(String text) {
    for (int at = 0; at < text.length() && !isGone(); ) {
      int count = text.length() - at;
      for (Party party : parties) {
        if (party instanceof Call call) {
          count = (int) Math.min(count, call.bytesBeforeReport(bytesRead));
        }
      }
      receive(text.substring(at, at + count));
      at += count;
      bytesRead += count;
    }
  }

  private void write() {
    if (unsent.isEmpty()) {
      outputEnded = true;
      socket.halfClose();
      return;
    }
    try {
      unsent.delete(0, socket.write(unsent.substring(0, run.dice.piece(unsent.length()))));
    } catch (IOException reset) {
      // It still reads what has come, but the end of that proves nothing now.
      outputEnded = true;
      ending = true;
      wasReset = true;
    }
  }

  final void close() {
    socket.close();
    parties.forEach(Party::onAbort);
  }

  final void nap() {
    wakesAt = run.step + run.dice.between(0, 300);
  }

  final void stall() {
    run.note(name, "stalls");
    if (parties.isEmpty() || run.dice.oneIn(2)) {
      stalled = true;
    } else {
      run.dice.pick(parties).frozen = true;
    }
  }

  final void fail() {
    switch (run.dice.between(0, 4)) {
      case 0 -> {
        run.note(name, "resets");
        forfeit();
        socket.reset();
        parties.forEach(Party::onAbort);
      }
      case 1 -> {
        run.note(name, "closes");
        forfeit();
        close();
        if (socket.hasSentFin()) {
          onOwnEnd();
        }
      }
      case 2 -> {
        run.note(name, "half-closes");
        forfeit();
        unsent.setLength(0);
        brokeOff = true;
        ending = true;
        onOwnEnd();
      }
      default -> {
        run.note(name, "disrupts");
        disrupt();
      }
    }
  }

  /** It has broken off whatever it was saying with an orderly end of the stream. */
  void onOwnEnd() {}

  final void forfeit() {
    parties.forEach(Peer::forfeit);
  }

  static void forfeit(Party party) {
    if (party instanceof Call call) {
      call.forfeited = true;
    }
  }
}
