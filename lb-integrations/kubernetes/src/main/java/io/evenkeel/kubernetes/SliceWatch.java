package io.evenkeel.kubernetes;

import io.evenkeel.core.discovery.Discovery;
import io.evenkeel.core.upstream.Upstream;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.ExceptionHandler;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns one informer's events into whole sets for one pool. Events and failures arrive on different
 * threads of the client's, and the feed takes one call after another, hence the lock.
 */
final class SliceWatch implements ResourceEventHandler<EndpointSlice>, ExceptionHandler {
  private static final Logger LOG = LoggerFactory.getLogger(SliceWatch.class);

  private final ServicePort target;
  private final Discovery.Feed feed;
  private final Map<String, EndpointSlice> slices = new TreeMap<>();
  private Set<String> warned = Set.of();

  // A listing arrives slice by slice. Given a part of it, the pool would drop members that have
  // only moved to another slice, and with them their health and connections.
  private boolean listing = true;
  private boolean silenced;

  SliceWatch(ServicePort target, Discovery.Feed feed) {
    this.target = target;
    this.feed = feed;
  }

  /** Tells the pool nothing more, since another watch may have taken this one's place. */
  synchronized void silence() {
    silenced = true;
  }

  /** The version of each slice by its name, or null while they are being listed. */
  synchronized @Nullable Map<String, String> versions() {
    return listing ? null : versionsOf(slices.values());
  }

  static Map<String, String> versionsOf(Collection<EndpointSlice> all) {
    Map<String, String> versions = new HashMap<>();
    all.forEach(
        slice ->
            versions.put(slice.getMetadata().getName(), slice.getMetadata().getResourceVersion()));
    return versions;
  }

  @Override
  public synchronized void onBeforeList(@Nullable String lastVersion) {
    listing = true;
  }

  @Override
  public synchronized void onList(String version, boolean remainedEmpty) {
    listing = false;
    publish();
  }

  @Override
  public synchronized void onAdd(EndpointSlice slice) {
    slices.put(slice.getMetadata().getName(), slice);
    publish();
  }

  @Override
  public void onUpdate(EndpointSlice before, EndpointSlice slice) {
    onAdd(slice);
  }

  @Override
  public synchronized void onDelete(EndpointSlice slice, boolean finalStateUnknown) {
    slices.remove(slice.getMetadata().getName());
    publish();
  }

  /** Always retries. Left to itself, an informer gives up if its first listing fails. */
  @Override
  public synchronized boolean retryAfterException(boolean started, Throwable failure) {
    if (!silenced) {
      feed.failed("cannot watch " + target + ": " + reason(failure));
    }
    return true;
  }

  /**
   * The server's own words, or else the root cause. The client's messages begin with a long URL.
   */
  private static String reason(Throwable failure) {
    if (failure instanceof KubernetesClientException refusal && refusal.getStatus() != null) {
      return refusal.getCode() + " " + refusal.getStatus().getMessage();
    }
    Throwable cause = failure.getCause();
    return cause == null || cause.getMessage() == null ? failure.toString() : reason(cause);
  }

  private void publish() {
    if (listing || silenced) {
      return;
    }
    Set<String> warnings = new TreeSet<>();
    List<Upstream> members = target.members(slices.values(), warnings::add);
    warnings.stream().filter(warning -> !warned.contains(warning)).forEach(LOG::warn);
    warned = warnings;
    feed.update(members);
  }
}
