package io.evenkeel.netty.http.internal;

import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.netty.connection.internal.http.UpstreamEdge;
import io.evenkeel.netty.internal.access.Recorder;
import io.evenkeel.netty.internal.channel.Deadline;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpResponse;
import java.util.function.Consumer;

/**
 * The client's side of one exchange. The exchange ends with exactly one of {@link #finished},
 * {@link #cut} and {@link #tunnel}.
 */
public interface ClientEdge {
  /** The client's connection. */
  Channel channel();

  /** On the timer's expiry: restarts it, and returns true, if the client is still taking bytes. */
  boolean extendIfMoving(Deadline timer);

  /** Whether the client keeps up with the response. */
  boolean isWritable();

  Peer peer();

  /** Lent to the exchange. Its expiry must call {@link ProxyExchange#timedOut()}. */
  Deadline timer();

  void sendInterim(HttpResponse head);

  /** Frames and writes the final head. Content follows, if only an empty last one. */
  void sendHead(HttpResponse head, boolean hasBody);

  void sendContent(HttpContent content);

  void flush();

  /** Pauses or resumes the request's body. */
  void setReading(boolean reading);

  /** Says, before the head, that nothing more from this client can be trusted. */
  void distrust();

  /** The response is whole. What remains of the request is the edge's to dispose of. */
  void finished();

  /** The response cannot be completed, and must not look complete. */
  void cut();

  /** Resets the connection, with the tunnel that it has become. */
  void abort();

  /** Sends the 101, and from then on relays bytes. {@code onEnd} runs when the tunnel closes. */
  void tunnel(HttpResponse head, UpstreamEdge upstream, Recorder recorder, Consumer<Outcome> onEnd);
}
