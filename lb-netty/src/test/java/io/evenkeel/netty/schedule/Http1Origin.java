package io.evenkeel.netty.schedule;

import java.util.List;
import java.util.Map;

/** One HTTP/1 connection of an origin's. */
final class Http1Origin extends Http1Peer {
  private Answer answer;

  Http1Origin(Run run, VirtualSocket proxy) {
    super(run, proxy, false);
  }

  @Override
  public boolean onHead(Map<String, String> head) {
    if (answer != null) {
      answer.check(answer.saidAll && !answer.closes, "was followed by a request on its connection");
      run.saw("a reused connection");
    }
    answer = new Answer(run, true);
    parties.add(answer);
    speaker = answer;
    hearer = answer;
    answer.onHead(head);
    return true;
  }

  @Override
  void offerToSpeak(List<Runnable> steps) {
    if (answer != null && answer.canSpeak()) {
      steps.add(() -> answer.speak(this));
    } else if (answer != null && answer.saidAll && answer.closes) {
      steps.add(() -> ending = true);
    }
  }

  @Override
  boolean isTunnel() {
    return answer.status == 101;
  }
}
