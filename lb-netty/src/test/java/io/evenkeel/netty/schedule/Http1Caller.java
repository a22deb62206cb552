package io.evenkeel.netty.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** An HTTP/1 client with a few requests, which it may pipeline. */
final class Http1Caller extends Http1Peer {
  private final List<Call> calls = new ArrayList<>();
  private final boolean pipelines;
  private final boolean halfCloses;
  private final boolean leaves;
  private int answered;
  private boolean toldToClose;
  private boolean deaf;

  Http1Caller(Run run, VirtualSocket proxy) {
    super(run, proxy, true);
    Dice dice = run.dice;
    pipelines = !run.plan.relays() && dice.oneIn(2);
    halfCloses = run.plan.answersHalfClosed && dice.oneIn(2);
    leaves = dice.oneIn(2);
    boolean http10 = !run.plan.relays() && dice.oneIn(10);
    version = http10 ? "HTTP/1.0" : version;
    for (int left = dice.between(1, 4); left > 0; left--) {
      Call call = run.newCall(this, left == 1 && !http10 && run.plan.tunnels, http10);
      if (http10) {
        call.head.put("connection", "keep-alive");
      } else if (left == 1 && !call.upgrades && dice.oneIn(4)) {
        call.head.put("connection", "close");
      }
      calls.add(call);
    }
    parties.addAll(calls);
  }

  @Override
  void offerToSpeak(List<Runnable> steps) {
    Call next = calls.stream().filter(call -> !call.isQuiet()).findFirst().orElse(null);
    if (next != null) {
      if (next.canSpeak() && (next.begun || pipelines || calls.indexOf(next) == answered)) {
        steps.add(
            () -> {
              speaker = next;
              next.speak(this);
            });
      }
    } else if (halfCloses && calls.stream().allMatch(call -> call.saidAll)) {
      steps.add(() -> ending = true);
    } else if (leaves && answered == calls.size() && unsent.isEmpty()) {
      steps.add(this::close);
    }
  }

  @Override
  void receive(String text) {
    for (int at = 0; at < text.length() && !deaf; ) {
      int line = text.indexOf('\n', at);
      int end = line < 0 ? text.length() : line + 1;
      super.receive(text.substring(at, end));
      at = end;
    }
  }

  @Override
  public boolean onHead(Map<String, String> head) {
    assertThat(answered < calls.size() && !toldToClose)
        .as("a response too many: %s", head)
        .isTrue();
    Call call = calls.get(answered);
    hearer = call;
    call.onHead(head);
    if (call.status == 0) {
      return false;
    }
    toldToClose = "close".equals(head.get("connection"));
    if (toldToClose || (call.silenced && !call.saidAll)) {
      for (Call later : calls.subList(answered + 1, calls.size())) {
        later.forfeited = true;
        later.silenced = true;
      }
    }
    if (call.status == 204 || call.method.equals("HEAD")) {
      deaf = call.status == 400 || call.status == 408; // the proxy may not know the method
      onEnd(Map.of());
      return false;
    }
    return true;
  }

  @Override
  public void onEnd(Map<String, String> trailers) {
    super.onEnd(trailers);
    answered++;
    if (run.plan.drips && !hearer.saidAll) {
      // The rest of a refused body is read only for so long, and nothing behind it after that.
      calls.subList(answered, calls.size()).forEach(Peer::forfeit);
    }
    if (run.dice.oneIn(3)) {
      nap();
    }
  }

  @Override
  boolean isTunnel() {
    return ((Call) hearer).status == 101;
  }
}
