package io.evenkeel.netty.schedule;

import io.evenkeel.netty.access.Access;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A client's request, and the response or abort that it gets. */
final class Call extends Party {
  /** What the proxy's filter does with it, and the status that the client then gets. */
  enum Treatment {
    PASS(0),
    WAIT(0),
    ANSWER(403),
    THROW(502),
    FAIL_LATER(502),
    THROW_ON_RESPONSE(502),
    LIMIT_BODY(413);

    final int status;

    Treatment(int status) {
      this.status = status;
    }
  }

  private final Peer client;
  final String path;
  final String method;
  final boolean upgrades;
  final boolean grpc;
  final boolean expects;
  private boolean invited;
  final Treatment treatment;
  final List<Answer> answers = new ArrayList<>();

  /** Its own client did something that may cost it the answer. */
  boolean forfeited;

  int timesFiltered;
  private int timesEnded;
  private int timesLogged;

  /** How many bytes the client's socket had taken when the proxy first reported the end. */
  private long reportedAt = Long.MAX_VALUE;

  /** Whether the client read past that point before the response was whole. */
  private boolean outlastedReport;

  /** The word in the access log. Empty if there is none. */
  private String loggedFailure = "";

  int status;
  Answer answer;
  private boolean awaitsInvitation;

  Call(Run run, Peer client, int number, boolean mayUpgrade, boolean http10) {
    super(run);
    this.client = client;
    Dice dice = run.dice;
    path = "/" + number;
    upgrades = mayUpgrade && dice.oneIn(2);
    method =
        upgrades ? "GET" : dice.pick(List.of("GET", "GET", "HEAD", "PUT", "PUT", "POST", "POST"));
    grpc = method.equals("POST") && !run.plan.drips && !http10 && dice.oneIn(3);
    hasBody = upgrades || method.startsWith("P");
    body = hasBody ? dice.body("GET /body-of" + path + "/", " HTTP/1.1\r\nHost: x\r\n\r\n") : "";
    // An aggregator answers Expect by itself, out of turn.
    expects =
        method.equals("PUT")
            && !body.isEmpty()
            && !http10
            && run.plan.entry != Plan.Entry.HANDLER_BEHIND_AGGREGATOR
            && dice.oneIn(3);
    awaitsInvitation = expects && !dice.oneIn(3);
    treatment =
        !run.plan.filtered
            ? Treatment.PASS
            : dice.pick(
                dice.oneIn(3)
                    ? List.of(Treatment.values())
                    : List.of(Treatment.PASS, Treatment.WAIT));
    head.put(":method", method);
    head.put(":path", path);
    head.put("x-call", path);
    head.put("x-of-" + number, "q".repeat(dice.between(1, 30)));
    if (upgrades) {
      head.put("connection", "upgrade");
      head.put("upgrade", "echo");
      mayLookWhole = true;
    } else if (hasBody && (http10 || dice.oneIn(2))) {
      head.put("content-length", "" + body.length());
    } else if (hasBody && dice.oneIn(2)) {
      trailers = Map.of("x-end", path);
    }
    if (expects) {
      head.put("expect", "100-continue");
    }
    if (grpc) {
      head.put("content-type", "application/grpc");
      head.put("grpc-timeout", "9S");
    }
  }

  @Override
  boolean isWaiting() {
    return begun && (awaitsInvitation || (upgrades && status != 101));
  }

  @Override
  void onHead(Map<String, String> got) {
    check(begun && status == 0, "got a response too many");
    int code = Integer.parseInt(got.get(":status"));
    if (code == 100 || code == 103) {
      boolean fromProxy = code == 100 && !got.containsKey("x-call");
      check(
          fromProxy ? expects && !invited : path.equals(got.get("x-call")),
          "got another's interim response");
      invited |= code == 100;
      awaitsInvitation &= code != 100;
      run.saw("an interim response");
      return;
    }
    status = code;
    run.note(toString(), "gets " + got);
    silenced |= isWaiting();
    if (got.containsKey("x-answer")) {
      check(path.equals(got.get("x-call")), "got the response to " + got.get("x-call"));
      answer = answers.get(Integer.parseInt(got.get("x-answer")));
      check(answer.begun && answer.status == status, "got a wrong status");
      checkHeaders(answer, got);
      noteWinner();
    } else {
      checkErrorResponse(got);
    }
  }

  private void noteWinner() {
    if (answers.stream().anyMatch(other -> other.hedged)) {
      run.saw(answer.hedged ? "a hedge that wins" : "a hedge that loses");
      if (status != 503 && answers.stream().anyMatch(other -> other.begun && other.status == 503)) {
        run.saw("a 503 that loses a race");
      }
    }
  }

  private void checkErrorResponse(Map<String, String> got) {
    check(!run.plan.relays(), "was answered by a relay");
    boolean asFiltered = grpc ? treatment.status != 0 : status == treatment.status;
    boolean plausible =
        switch (status) {
          case 200 -> grpc && got.containsKey("grpc-status") && (forfeited || !run.owesAnswers());
          case 400 -> forfeited;
          case 408 -> run.plan.mayTimeOut();
          case 502 -> !run.plan.owesAnswers();
          case 503 -> !run.owesAnswers();
          case 504 -> run.plan.mayTimeOut();
          default -> false;
        };
    check(asFiltered || (plausible && got.containsKey("proxy-status")), "was answered " + got);
    run.saw("an error response " + status);
  }

  @Override
  void onData(String text) {
    check(status != 0 && !isSettled(), "got data outside a response");
    if (answer != null) {
      checkData(answer, text);
    }
  }

  @Override
  void onEnd(Map<String, String> got) {
    check(status != 0 && !isSettled(), "got an end outside a response");
    if (answer != null && got.containsKey("grpc-message")) {
      check(grpc && !"0".equals(got.get("grpc-status")), "got a wrong gRPC status");
      aborted = true;
      return;
    }
    heardAll = true;
    run.note(toString(), "gets the end");
    check(!outlastedReport || mayBeLost(), "was reported as ended before its last byte was sent");
    if (answer != null) {
      checkWhole(answer);
      check(got.isEmpty() || got.equals(answer.trailers), "got wrong trailers");
    }
  }

  /** Bytes that were queued before the proxy gave a stream up can still add up to a response. */
  private boolean mayBeLost() {
    boolean loggedAsWhole = timesLogged > 0 && loggedFailure.isEmpty();
    return !loggedAsWhole && (forfeited || !run.owesAnswers());
  }

  void onExchangeEnd() {
    timesEnded++;
    onReported();
  }

  void onLogged(Access access) {
    timesLogged++;
    loggedFailure = access.failure().orElse("");
    onReported();
  }

  private void onReported() {
    run.note(toString(), "is reported as ended");
    reportedAt = Math.min(reportedAt, client.proxy.bytesTaken);
  }

  /** How many of the next bytes, from this offset on, the proxy sent before it reported the end. */
  long bytesBeforeReport(long offset) {
    outlastedReport |= offset >= reportedAt && !heardAll;
    return offset < reportedAt ? reportedAt - offset : Long.MAX_VALUE;
  }

  /** Once nothing more can happen. */
  void checkOutcome() {
    check(
        timesFiltered <= 1 && timesEnded == timesFiltered,
        "was filtered " + timesFiltered + " times and ended " + timesEnded);
    check(
        timesLogged <= 1 && (!run.plan.logged || answers.isEmpty() || timesLogged == 1),
        "was logged " + timesLogged + " times");
    if (aborted && status != 0) {
      run.saw("a cut response");
    }
    if (!forfeited && run.plan.owesAnswers() && treatment.status == 0 && !loggedFailure.isEmpty()) {
      checkLoggedFailure();
    }
    if (aborted && !forfeited && run.plan.owesAnswers() && run.memory.hasShed()) {
      run.saw("an abort for memory of " + kind());
    }
    if (heardAll && run.plan.shortage == Plan.Shortage.MILD) {
      run.saw("mild pressure on " + kind());
    }
    if (forfeited || !run.owesAnswers()) {
      return;
    }
    check(heardAll, "did nothing wrong, and got no whole response");
    if (answer != null) {
      check(heard == answer.body.length(), "got too little");
      check(
          !answer.promisesToRead() || (answer.heardAll && answer.heard == body.length()),
          "was told of success, but its upload was cut");
    }
  }

  /** Where only the budget can have cost a call anything, the log must not accuse an upstream. */
  private void checkLoggedFailure() {
    run.saw(loggedFailure + " in the access log");
    // A client may leave, or an origin stop reading, as soon as the response is whole.
    check(
        loggedFailure.equals("cancelled")
            || (loggedFailure.equals("out_of_memory") && run.memory.hasShed()),
        "was logged as " + loggedFailure);
  }

  private String kind() {
    if (run.plan.relays()) {
      return "TCP";
    }
    return status == 101 ? "a tunnel" : client instanceof Http2Peer ? "HTTP/2" : "HTTP/1";
  }

  @Override
  public String toString() {
    return method + " " + path;
  }
}
