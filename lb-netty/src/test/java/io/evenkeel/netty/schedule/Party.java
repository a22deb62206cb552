package io.evenkeel.netty.schedule;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * One end of one exchange, in any version of HTTP: sends a message piece by piece, and checks the
 * one that it gets. A head is a map, with HTTP/2's names for the parts of its first line.
 */
abstract class Party {
  /** Where a party's message goes. */
  interface Outlet {
    void head(Map<String, String> head, boolean last);

    void data(String text);

    void end(Map<String, String> trailers);

    /** Whether a message that states its length ends with its last byte. */
    boolean endsByLength();
  }

  final Run run;
  final Map<String, String> head = new LinkedHashMap<>();
  String body = "";
  Map<String, String> trailers = Map.of();
  boolean hasBody;

  boolean begun;
  boolean saidAll;
  int said;

  /** It says no more: it was cut off, or has no reason to go on. */
  boolean silenced;

  /** It broke its message off in a way that the protocol cannot tell from an end. */
  boolean mayLookWhole;

  /** It has stalled for good. */
  boolean frozen;

  /** It says no more before this step of the run. */
  private int holdsBackUntil;

  private boolean pausing;

  int heard;
  boolean heardAll;
  boolean aborted;

  Party(Run run) {
    this.run = run;
  }

  abstract void onHead(Map<String, String> head);

  abstract void onData(String text);

  abstract void onEnd(Map<String, String> trailers);

  /** Whether it waits to hear something before it says more. */
  abstract boolean isWaiting();

  void onAbort() {
    if (begun && !isSettled()) {
      run.note(toString(), "is aborted");
    }
    aborted = !heardAll;
    silenced = true;
  }

  final boolean isQuiet() {
    return saidAll || silenced;
  }

  final boolean isSettled() {
    return heardAll || aborted;
  }

  final boolean canSpeak() {
    if (run.step < holdsBackUntil) {
      run.wakeBy(holdsBackUntil);
      return false;
    }
    return !isQuiet() && !frozen && !pausing && !isWaiting();
  }

  void speak(Outlet out) {
    if (run.plan.drips) {
      pausing = true;
      run.loop.schedule(
          () -> {
            pausing = false;
          },
          2,
          TimeUnit.SECONDS);
    }
    if (!begun) {
      begun = true;
      run.note(toString(), "begins " + head);
      saidAll = !hasBody;
      out.head(head, saidAll);
    } else if (said < body.length()) {
      int from = said;
      said += run.dice.piece(body.length() - said);
      out.data(body.substring(from, said));
      // A pause in mid-body lets a hedge, a sweep or a smaller window meet a quiet transfer.
      boolean mayPause = from == 0 || run.plan.largeBodies;
      if (mayPause && run.plan.creeps() && run.dice.oneIn(3)) {
        holdsBackUntil = run.step + run.dice.between(0, 400);
      }
    } else {
      saidAll = true;
      out.end(trailers);
    }
    if (!saidAll
        && said == body.length()
        && out.endsByLength()
        && head.containsKey("content-length")) {
      saidAll = true;
      out.end(trailers);
    }
  }

  final void checkData(Party sender, String text) {
    if (heard + text.length() > sender.said || !sender.body.startsWith(text, heard)) {
      throw new AssertionError(
          this + " got bytes at " + heard + " that " + sender + " did not send: " + text);
    }
    heard += text.length();
  }

  final void checkWhole(Party sender) {
    // A body of a stated length is whole before HTTP/2 has ended its stream.
    boolean ended = sender.saidAll || sender.head.containsKey("content-length");
    check(
        sender.mayLookWhole || (ended && heard == sender.body.length()),
        "took a cut message for a whole one");
  }

  final void checkHeaders(Party sender, Map<String, String> got) {
    sender.head.forEach(
        (name, value) ->
            check(!name.startsWith("x-") || value.equals(got.get(name)), "got a wrong " + name));
    got.keySet()
        .forEach(
            name ->
                check(
                    !name.startsWith("x-of-") || sender.head.containsKey(name),
                    "got another's " + name));
  }

  final void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new AssertionError(this + " " + otherwise);
    }
  }
}
