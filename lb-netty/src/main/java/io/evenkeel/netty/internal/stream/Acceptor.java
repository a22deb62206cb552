package io.evenkeel.netty.internal.stream;

import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.core.upstream.Key;
import io.evenkeel.netty.internal.channel.OpenClients;
import io.evenkeel.netty.internal.memory.Budget;
import io.evenkeel.netty.internal.message.Refusal;
import io.netty.handler.codec.http.HttpRequest;
import org.jspecify.annotations.Nullable;

/**
 * The proxy, as one client connection sees it: where the connection takes its requests. Called on
 * that connection's event loop.
 */
public interface Acceptor {
  /** What a connection needs of the proxy's settings. It refers to no route, filter or pool. */
  record Settings(
      long requestHeadNanos,
      long idleNanos,
      boolean answersHalfClosed,
      int streamsPerConnection,
      OpenClients clients,
      Budget budget) {}

  /** The settings as they are now. */
  Settings settings();

  /** Serves a request whose head has been checked, and is without its hop-by-hop headers. */
  void accept(ServerStream stream, HttpRequest head, LeaseRequest attributes);

  /** Answers a request that cannot be served, and finishes its stream. */
  void refuse(ServerStream stream, Refusal refusal, Form form);

  /**
   * The value that an application's handler attaches with this user event, or null if it is not
   * one.
   */
  @Nullable Attribute<?> attributeOf(Object event);

  /** A value for one request's filters and strategy. */
  record Attribute<T>(Key<T> key, T value) {
    public LeaseRequest addTo(LeaseRequest request) {
      return request.withAttribute(key, value);
    }
  }

  /** What an error response must look like for its client to read it. */
  enum Form {
    USUAL,
    /** The response to HEAD, which has no body but states the length of one. */
    HEAD_ONLY,
    /** The stream is reset right behind the head, so no body could follow. */
    EMPTY,
    GRPC
  }
}
