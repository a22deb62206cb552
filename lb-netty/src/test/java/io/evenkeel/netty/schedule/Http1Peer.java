package io.evenkeel.netty.schedule;

import io.evenkeel.netty.testing.Wire;
import java.util.Map;

/** What an HTTP/1 client and origin have in common: how they write, and how input ends. */
abstract class Http1Peer extends Peer implements Party.Outlet, Http1Reader.Listener {
  String version = "HTTP/1.1";

  /** Whose message is being written, and who gets the one that is being read. */
  Party speaker;

  Party hearer;

  private final Http1Reader reader = new Http1Reader(this);
  private boolean chunked;
  private boolean closeDelimited;

  Http1Peer(Run run, VirtualSocket proxy, boolean isClient) {
    super(run, proxy, isClient);
  }

  @Override
  void receive(String text) {
    reader.read(text);
  }

  @Override
  public void onData(String text) {
    hearer.onData(text);
  }

  @Override
  public void onEnd(Map<String, String> trailers) {
    hearer.onEnd(trailers);
  }

  @Override
  final void onEndOfInput() {
    if (reader.readsUntilClosed() && !wasReset) {
      onEnd(Map.of());
      if (isTunnel()) {
        return;
      }
    }
    if (!isClient && run.plan.relays() && hearer != null && hearer.heardAll) {
      return; // a relay passes a half-close on, and the answer is still wanted
    }
    onOwnEnd();
    parties.forEach(Party::onAbort);
  }

  abstract boolean isTunnel();

  @Override
  public final void head(Map<String, String> head, boolean last) {
    unsent.append(
        isClient
            ? head.get(":method")
                + " "
                + head.get(":path")
                + " "
                + version
                + "\r\nhost: app.test\r\n"
            : "HTTP/1.1 " + head.get(":status") + " Said\r\n");
    boolean unframed = !last && speaker.begun && !head.containsKey("content-length");
    closeDelimited =
        unframed
            && (head.containsKey("upgrade")
                || (speaker instanceof Answer answer
                    && answer.closes
                    && answer.trailers.isEmpty()));
    chunked = unframed && !closeDelimited;
    // A relay cannot know that a silent stream is unfinished.
    speaker.mayLookWhole |= closeDelimited && run.plan.relays() && run.plan.mayTimeOut();
    if (chunked) {
      unsent.append("transfer-encoding: chunked\r\n");
    }
    headers(head);
  }

  @Override
  public final void data(String text) {
    unsent.append(chunked ? Wire.chunk(text) : text);
  }

  @Override
  public final void end(Map<String, String> trailers) {
    if (chunked) {
      unsent.append("0\r\n");
      headers(trailers);
    }
    chunked = false;
    ending |= closeDelimited;
  }

  @Override
  public final boolean endsByLength() {
    return true;
  }

  private void headers(Map<String, String> headers) {
    headers.forEach(
        (name, value) -> unsent.append(name.startsWith(":") ? "" : name + ": " + value + "\r\n"));
    unsent.append("\r\n");
  }

  @Override
  final void onOwnEnd() {
    if (closeDelimited) {
      speaker.mayLookWhole = true;
    }
  }

  /** Sends nonsense in place of a chunk, or of a response. */
  @Override
  final void disrupt() {
    if (!run.plan.relays()
        && speaker != null
        && !ending
        && !speaker.isQuiet()
        && (speaker.begun ? chunked : !isClient)) {
      unsent.append("nonsense\r\n\r\n");
      forfeit();
      parties.forEach(party -> party.silenced = true);
    }
  }
}
