package io.evenkeel.kubernetes;

import static io.evenkeel.kubernetes.Slices.ready;
import static io.evenkeel.kubernetes.Slices.slice;
import static io.evenkeel.netty.testing.Waits.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.discovery.Discovery;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.kubernetes.ScriptedApi.Watch;
import io.evenkeel.netty.testing.Waits;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Checks every set that the feed is given, so that a passing wrong one shows too. */
class BrokenWatchTest {
  private final ScriptedApi api = new ScriptedApi();
  private final MockCluster cluster = new MockCluster(api);
  private final BlockingQueue<List<String>> sets = new LinkedBlockingQueue<>();
  private final List<String> failures = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Void> poolClosed = new CompletableFuture<>();

  private Duration checkInterval = Duration.ofHours(1);

  @AfterEach
  void close() {
    poolClosed.complete(null);
    cluster.close();
  }

  private void start() {
    EndpointSliceDiscovery.service("shop", "orders")
        .port("http")
        .checkInterval(checkInterval)
        .build(cluster.client)
        .start(
            new Discovery.Feed() {
              @Override
              public void update(Collection<Upstream> upstreams) {
                sets.add(upstreams.stream().map(Upstream::authority).toList());
              }

              @Override
              public void failed(String reason) {
                failures.add(reason);
              }

              @Override
              public void onClose(Runnable stop) {
                poolClosed.thenRun(stop);
              }
            });
  }

  private void expectNext(String... members) throws InterruptedException {
    assertThat(sets.poll(Waits.PATIENCE.toSeconds(), SECONDS)).containsExactly(members);
  }

  private Watch startWithOneMember() throws InterruptedException {
    api.list("10", slice("a", ready("127.0.0.1")));
    start();
    expectNext("127.0.0.1:80");
    return api.nextWatch();
  }

  @Test
  void resumesFromTheLastEventWithoutListingAgain() throws Exception {
    Watch first = startWithOneMember();
    first.send("ADDED", "11", slice("b", ready("127.0.0.2")));
    expectNext("127.0.0.1:80", "127.0.0.2:80");

    first.socket().close(1001, "going away");
    Watch second = api.nextWatch();
    second.send("DELETED", "12", slice("a"));

    expectNext("127.0.0.2:80");
    assertThat(second.path()).contains("resourceVersion=11");
    assertThat(api.listings).hasValue(1);
  }

  @Test
  void appliesAllThatAnExpiredWatchMissedInOneStep() throws Exception {
    Watch first = startWithOneMember();

    api.list("50", slice("b", ready("127.0.0.2")), slice("c", ready("127.0.0.1")));
    first.expire();

    expectNext("127.0.0.2:80", "127.0.0.1:80");
    Watch second = api.nextWatch();
    assertThat(second.path()).contains("resourceVersion=50");
    second.send("DELETED", "51", slice("c"));
    expectNext("127.0.0.2:80");
  }

  @Test
  void replacesAWatchThatHasGoneSilent() throws Exception {
    checkInterval = Duration.ofMillis(20);
    Watch silent = startWithOneMember();
    eventually(() -> assertThat(api.listings).hasValueGreaterThan(3));
    assertThat(silent.closed()).as("a watch that is only quiet stays").isNotDone();

    api.list("50", slice("b", ready("127.0.0.2")));
    expectNext("127.0.0.2:80");
    assertThat(api.nextWatch().path()).contains("resourceVersion=50");
  }

  @Test
  void keepsTheMembersWhileListingFails() throws Exception {
    Watch first = startWithOneMember();

    api.refuse(503, "etcd has no leader");
    first.expire();
    eventually(
        () ->
            assertThat(failures).filteredOn(it -> it.contains("no leader")).hasSizeGreaterThan(1));
    assertThat(sets).isEmpty();

    api.list("50", slice("b", ready("127.0.0.2")));
    expectNext("127.0.0.2:80");
    api.nextWatch();
  }

  @Test
  void saysWhyTheFirstListingFailedAndTriesAgain() throws Exception {
    api.refuse(403, "endpointslices is forbidden");
    start();
    eventually(() -> assertThat(failures).isNotEmpty());
    assertThat(failures.get(0))
        .isEqualTo("cannot watch service shop/orders: 403 endpointslices is forbidden");

    api.list("10", slice("a", ready("127.0.0.1")));
    expectNext("127.0.0.1:80");
    api.nextWatch();
  }

  @Test
  void listsAgainAfterAnEventThatItCannotRead() throws Exception {
    Watch first = startWithOneMember();

    api.list("50", slice("b", ready("127.0.0.2")));
    first.socket().send("{\"type\": \"ADDED\", \"object\": {\"endpo");

    expectNext("127.0.0.2:80");
    api.nextWatch();
  }

  @Test
  void readsThePlaceholderSliceOfAServiceWithoutPods() throws Exception {
    api.listRaw(
        """
        {"kind": "EndpointSliceList", "apiVersion": "discovery.k8s.io/v1",
         "metadata": {"resourceVersion": "10"},
         "items": [
           {"metadata": {"name": "a", "resourceVersion": "9"},
            "addressType": "IPv4", "endpoints": null, "ports": null},
           {"metadata": {"name": "b", "resourceVersion": "10"},
            "addressType": "IPv4", "endpoints": null, "ports": [{"name": "http", "port": 80}]}]}
        """);
    start();

    expectNext();
    api.nextWatch();
  }

  @Test
  void endsTheWatchWithThePoolAndLeavesTheClientOpen() throws Exception {
    Watch watch = startWithOneMember();
    // An event shows that the client's end of the watch is open too.
    watch.send("DELETED", "11", slice("a"));
    expectNext();

    poolClosed.complete(null);

    Waits.get(watch.closed());
    assertThat(
            cluster.client.discovery().v1().endpointSlices().inNamespace("shop").list().getItems())
        .hasSize(1);
  }
}
