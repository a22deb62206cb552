package io.evenkeel.kubernetes;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.evenkeel.core.discovery.Discovery;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSliceList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.FilterWatchListDeletable;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One pool's informer, and a check on it. A connection that is dead but not closed looks like a
 * watch without news, and the client takes over ten minutes to give it up. So the slices are also
 * listed at intervals, and the informer is replaced if it has missed a change.
 */
final class CheckedInformer {
  private static final Logger LOG = LoggerFactory.getLogger(CheckedInformer.class);
  private static final String SERVICE_LABEL = "kubernetes.io/service-name";
  private static final long NO_RESYNC = 0;

  private final FilterWatchListDeletable<EndpointSlice, EndpointSliceList, Resource<EndpointSlice>>
      slices;
  private final ServicePort target;
  private final Discovery.Feed feed;
  private final Executor afterInterval;

  // Guarded by this.
  private @Nullable Running running;

  private record Running(SharedIndexInformer<EndpointSlice> informer, SliceWatch watch) {}

  CheckedInformer(
      KubernetesClient client, ServicePort target, Discovery.Feed feed, Duration interval) {
    this.slices =
        client
            .discovery()
            .v1()
            .endpointSlices()
            .inNamespace(target.namespace())
            .withLabel(SERVICE_LABEL, target.service());
    this.target = target;
    this.feed = feed;
    this.afterInterval =
        CompletableFuture.delayedExecutor(
            interval.toNanos(), NANOSECONDS, CheckedInformer::onOwnThread);
  }

  /** The client lists only in a blocking form. */
  private static void onOwnThread(Runnable check) {
    Thread thread = new Thread(check, "evenkeel-kubernetes-check");
    thread.setDaemon(true);
    thread.start();
  }

  void start() {
    startInformer();
    afterInterval.execute(this::check);
  }

  private synchronized void startInformer() {
    SliceWatch watch = new SliceWatch(target, feed);
    running =
        new Running(
            slices.runnableInformer(NO_RESYNC).addEventHandler(watch).exceptionHandler(watch),
            watch);
    running.informer.start();
  }

  synchronized void stop() {
    if (running != null) {
      running.watch.silence();
      running.informer.stop();
      running = null;
    }
  }

  private void check() {
    Running checked = current();
    if (checked == null) {
      return;
    }
    try {
      Map<String, String> before = checked.watch.versions();
      Map<String, String> listed = SliceWatch.versionsOf(slices.list().getItems());
      // A watch that has brought news meanwhile is alive, and may be ahead of the listing.
      if (before != null && before.equals(checked.watch.versions()) && !before.equals(listed)) {
        replace();
      }
    } catch (KubernetesClientException failure) {
      checked.watch.retryAfterException(true, failure);
    } finally {
      afterInterval.execute(this::check);
    }
  }

  private synchronized @Nullable Running current() {
    return running;
  }

  private synchronized void replace() {
    if (running != null) {
      LOG.info("The watch of {} is behind, so it is started again", target);
      stop();
      startInformer();
    }
  }
}
