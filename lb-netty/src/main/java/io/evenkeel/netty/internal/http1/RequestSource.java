package io.evenkeel.netty.internal.http1;

import io.evenkeel.netty.internal.stream.Acceptor;
import io.netty.channel.ChannelHandler;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpResponse;

/**
 * The handler before {@link Http1ServerConnection} in a pipeline. It passes on one request at a
 * time, holds back the next until asked, and writes the responses.
 */
interface RequestSource {
  /** Lets the next request through, though never from within this call. */
  void next();

  /** Whether anything of a further request has come. */
  boolean hasInput();

  /** Whether part of a head has come, and {@code request-head} should be running. */
  boolean isInHead();

  /** Whether an unfinished request has stopped arriving. Asked on each idle timeout. */
  boolean isStalled();

  void setReading(boolean reading);

  /** Reads and discards all further input. */
  void discardInput();

  void sendHead(HttpResponse head);

  /** Writes and releases a piece of the response's body. */
  void sendContent(HttpContent content);

  /**
   * Whether a tunnel can begin. It cannot if bytes that followed the upgrade request were decoded
   * as HTTP, since those are lost.
   */
  boolean canUpgrade();

  /** An estimate of the memory held by input that has not been passed on. */
  long footprint();

  /**
   * Replaces the HTTP codec with a relay's handler, which gets the bytes that the codec has not
   * consumed.
   */
  void upgrade(ChannelHandler relay);

  /** How long a new connection may stay silent. */
  long firstRequestNanos(Acceptor.Settings settings);
}
