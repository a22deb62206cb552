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
  /** Starts feeding one pool. Called with no lock held; it must not block. */
  void start(Feed feed);

  /** The pool's end. The library implements it. Any thread may call it, one call after another. */
  interface Feed {
    /** Replaces the pool's whole set. Of upstreams with the same address, the first counts. */
    void update(Collection<Upstream> upstreams);

    /**
     * Says that the set could not be found out. The pool keeps what it has, and waits no longer.
     */
    void failed(String reason);

    /** Runs the action when the pool wants no more, or at once if it already does not. */
    void onClose(Runnable stop);
  }
}
