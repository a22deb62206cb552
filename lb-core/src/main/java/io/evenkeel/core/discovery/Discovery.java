package io.evenkeel.core.discovery;

import io.evenkeel.core.upstream.Upstream;
import java.util.Collection;

/**
 * A source of whole upstream sets, such as DNS or a service registry.
 *
 * <pre>{@code
 * Discovery registry = feed -> feed.onClose(client.watch("orders", feed::update)::cancel);
 * UpstreamPool pool = UpstreamPool.builder("orders").discovery(registry).build();
 * }</pre>
 */
@FunctionalInterface
public interface Discovery {
  /** Starts sending updates to one pool. Called with no lock held; it must not block. */
  void start(Feed feed);

  /**
   * Receives the updates for one pool. The library implements it. Any thread may call it, but calls
   * must not overlap.
   */
  interface Feed {
    /** Replaces the pool's whole set. If an address appears twice, the first entry is used. */
    void update(Collection<Upstream> upstreams);

    /**
     * Reports that the lookup failed. The pool keeps its members, and its readiness no longer waits
     * for this discovery.
     */
    void failed(String reason);

    /**
     * Runs the action when the pool is closed or replaces this discovery, or at once if that has
     * already happened.
     */
    void onClose(Runnable stop);
  }
}
