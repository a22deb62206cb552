package io.evenkeel.netty.schedule;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;

/** A request's arrival at an origin, and the response that it gets there. */
final class Answer extends Party {
  int status;

  /** Whether the connection ends after it. */
  boolean closes;

  /** Whether it arrived while another origin was still to answer the same request. */
  boolean hedged;

  private final boolean http1;
  private final ArrayDeque<Integer> interims = new ArrayDeque<>();
  private Call call;
  private boolean early;

  Answer(Run run, boolean http1) {
    super(run);
    this.http1 = http1;
  }

  @Override
  void onHead(Map<String, String> got) {
    call = run.calls.get(got.get(":path"));
    check(
        call != null && call.begun && call.method.equals(got.get(":method")),
        "got a request that nobody sent: " + got);
    checkHeaders(call, got);
    check(
        call.answers.size() < (call.method.equals("POST") ? 1 : run.setup.mostAttempts),
        "is one attempt too many");
    if (!call.answers.isEmpty()) {
      noteFurtherAttempt();
    }
    compose(run.dice, call.answers.size());
    call.answers.add(this);
  }

  /** With sound origins and no timeouts, only a hedge can join an attempt that has no response. */
  private void noteFurtherAttempt() {
    if (!run.plan.hedges) {
      run.saw("a retry");
    } else if (run.owesAnswers()
        && call.answers.stream().anyMatch(other -> !other.begun && !other.aborted)) {
      hedged = true;
      run.saw(http1 ? "a hedge over HTTP/1" : "a hedge over HTTP/2");
      if (call.said > 0 && call.said < call.body.length()) {
        run.saw("a hedge in mid-upload");
      }
      if (call.answers.size() == 2) {
        run.saw("a third attempt that is a hedge");
      }
    }
  }

  private void compose(Dice dice, int attempt) {
    status = call.upgrades ? 101 : dice.pick(List.of(200, 200, 200, 200, 204, 404, 503));
    early = call.upgrades || dice.oneIn(4);
    if (dice.oneIn(8)) {
      interims.add(103);
    }
    if (call.expects && (!early || dice.oneIn(2))) {
      interims.add(100);
    }
    head.put(":status", "" + status);
    head.put("x-call", call.path);
    head.put("x-answer", "" + attempt);
    head.put("x-of-" + call.path.substring(1) + "-" + attempt, "a".repeat(dice.between(1, 30)));
    hasBody = status != 204 && !call.method.equals("HEAD");
    body =
        hasBody
            ? dice.body(
                "HTTP/1.1 200 OK\r\nx-body-of: " + call.path + "/" + attempt + "/", "\r\n\r\n")
            : "";
    if (call.upgrades) {
      head.put("connection", "upgrade");
      head.put("upgrade", "echo");
      mayLookWhole = true;
      run.saw("a tunnel");
      return;
    }
    closes = http1 && dice.oneIn(6);
    if (closes) {
      head.put("connection", "close");
    }
    if (call.grpc && status == 200) {
      head.put("content-type", "application/grpc");
      trailers = Map.of("grpc-status", "0");
    } else if (status != 204 && dice.oneIn(2)) {
      head.put("content-length", "" + (hasBody ? body.length() : 7));
    } else if (hasBody && dice.oneIn(2)) {
      trailers = Map.of("x-end", call.path);
    }
  }

  /** Whether the proxy must see the upload through, even if this came before its end. */
  boolean promisesToRead() {
    // Over HTTP/2 a client can have all of a counted body, and leave, before the response has
    // ended.
    boolean endsAsSeen = http1 || !head.containsKey("content-length");
    return endsAsSeen
        && status < 300
        && !closes
        && !call.grpc
        && !call.expects
        && call.treatment != Call.Treatment.LIMIT_BODY;
  }

  @Override
  boolean isWaiting() {
    return interims.isEmpty() && !early && !heardAll;
  }

  @Override
  void speak(Outlet out) {
    if (interims.isEmpty()) {
      super.speak(out);
    } else {
      out.head(Map.of(":status", "" + interims.remove(), "x-call", call.path), false);
    }
  }

  @Override
  void onData(String text) {
    checkData(call, text);
  }

  @Override
  void onEnd(Map<String, String> got) {
    heardAll = true;
    checkWhole(call);
    check(got.equals(call.trailers), "got wrong trailers");
  }

  @Override
  public String toString() {
    return "the answer to " + call;
  }
}
