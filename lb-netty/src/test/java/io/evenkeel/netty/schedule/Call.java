package io.evenkeel.netty.schedule;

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

  final String path;
  final String method;
  final boolean upgrades;
  final boolean grpc;
  final boolean expects;
  final Treatment treatment;
  final List<Answer> answers = new ArrayList<>();

  /** Its own client did something that may cost it the answer. */
  boolean forfeited;

  int timesFiltered;
  int timesEnded;
  int timesLogged;

  int status;
  Answer answer;
  private boolean awaitsInvitation;

  Call(Run run, int number, boolean mayUpgrade, boolean http10) {
    super(run);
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
      check(path.equals(got.get("x-call")), "got another's interim response");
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
      checkFields(answer, got);
    } else {
      checkOwnAnswer(got);
    }
  }

  private void checkOwnAnswer(Map<String, String> got) {
    check(!run.plan.relays(), "was answered by a relay");
    boolean asFiltered = grpc ? treatment.status != 0 : status == treatment.status;
    boolean plausible =
        switch (status) {
          case 200 ->
              grpc && got.containsKey("grpc-status") && (forfeited || !run.plan.owesAnswers());
          case 400 -> forfeited;
          case 408 -> run.plan.mayTimeOut();
          case 502, 503 -> !run.plan.owesAnswers();
          case 504 -> run.plan.mayTimeOut();
          default -> false;
        };
    check(asFiltered || (plausible && got.containsKey("proxy-status")), "was answered " + got);
    run.saw("the proxy's own " + status);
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
    if (answer != null) {
      checkWhole(answer);
      check(got.isEmpty() || got.equals(answer.trailers), "got wrong trailers");
    }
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
    if (forfeited || !run.plan.owesAnswers()) {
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

  @Override
  public String toString() {
    return method + " " + path;
  }
}
