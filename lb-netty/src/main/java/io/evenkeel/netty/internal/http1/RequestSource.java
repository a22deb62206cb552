package io.evenkeel.netty.internal.http1;

import io.evenkeel.netty.internal.stream.Acceptor;
import io.netty.channel.ChannelHandler;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpResponse;

/**
 * What stands before {@link Http1ServerConnection} in a pipeline: it lets one request through at a
 * time, holds back what follows until asked, and writes the responses.
 */
interface RequestSource {
  /** Lets the next request through, though never from within this call. */
  void next();

  /** Whether anything of a further request has come. */
  boolean hasInput();

  /** Whether part of a head has come, and {@code request-head} should be running. */
  boolean isInHead();

  /** Asked on each idle timeout: whether what has come of a request has stopped coming. */
  boolean isStalled();

  void setReading(boolean reading);

  /** From now on reads everything, and passes on nothing. */
  void discardInput();

  void sendHead(HttpResponse head);

  /** Releases the content. */
  void sendContent(HttpContent content);

  /** False if bytes that followed an upgrade request have been taken for HTTP, and so are lost. */
  boolean canUpgrade();

  /** An estimate of the memory that input which has not been passed on takes. */
  long footprint();

  /** Swaps the HTTP codec for a relay's leg, which gets the bytes that the codec has not used. */
  void upgrade(ChannelHandler leg);

  /** How long a new connection may stay silent. */
  long firstRequestNanos(Acceptor.Settings settings);
}
