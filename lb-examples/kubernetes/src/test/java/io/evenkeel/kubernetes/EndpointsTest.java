package io.evenkeel.kubernetes;

import static io.evenkeel.kubernetes.Slices.endpoint;
import static io.evenkeel.kubernetes.Slices.inZone;
import static io.evenkeel.kubernetes.Slices.port;
import static io.evenkeel.kubernetes.Slices.ready;
import static io.evenkeel.kubernetes.Slices.slice;
import static io.evenkeel.kubernetes.Slices.terminating;
import static io.evenkeel.netty.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.testing.Waits;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointBuilder;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which endpoints become members. None is dialled. */
class EndpointsTest {
  private final StoringApi api = new StoringApi();
  private final MockCluster cluster = new MockCluster(api);
  private final EndpointSliceDiscovery.Builder orders =
      EndpointSliceDiscovery.service("shop", "orders").port("http");
  private UpstreamPool pool;

  @AfterEach
  void close() {
    if (pool != null) {
      pool.close();
    }
    cluster.close();
  }

  private void watch(EndpointSlice... existing) {
    List.of(existing).forEach(cluster::put);
    pool = UpstreamPool.builder("orders").discovery(orders.build(cluster.client)).build();
    Waits.get(pool.ready());
    Waits.get(api.watched);
  }

  private List<String> members() {
    return pool.members().stream().map(member -> member.upstream().authority()).toList();
  }

  private void expect(String... members) {
    eventually(() -> assertThat(members()).containsExactlyInAnyOrder(members));
  }

  @Test
  void isReadyWithAllSlicesAndCountsAnEndpointInTwoOfThemOnce() {
    watch(
        slice("a", ready("127.0.0.1"), ready("127.0.0.2")),
        slice("b", ready("127.0.0.2"), ready("127.0.0.3")));

    assertThat(members()).containsExactly("127.0.0.1:80", "127.0.0.2:80", "127.0.0.3:80");
  }

  @Test
  void followsSlicesFromNoneToNone() {
    watch();
    assertThat(members()).isEmpty();

    cluster.put(slice("a", ready("127.0.0.1")));
    cluster.put(slice("b", ready("127.0.0.2")));
    expect("127.0.0.1:80", "127.0.0.2:80");
    cluster.put(slice("a", ready("127.0.0.3")));
    expect("127.0.0.3:80", "127.0.0.2:80");
    cluster.client.resource(slice("a")).delete();
    expect("127.0.0.2:80");
    cluster.client.resource(slice("b")).delete();
    expect();
  }

  @Test
  void ignoresOtherServicesAndNamespaces() {
    EndpointSlice otherService = slice("b", ready("127.0.0.2"));
    otherService.getMetadata().getLabels().put("kubernetes.io/service-name", "billing");
    EndpointSlice otherNamespace = slice("c", ready("127.0.0.3"));
    otherNamespace.getMetadata().setNamespace("staging");

    watch(slice("a", ready("127.0.0.1")), otherService, otherNamespace);

    assertThat(members()).containsExactly("127.0.0.1:80");
  }

  @Test
  void takesTheNamedTcpPortOfEachSlice() {
    watch(
        slice("a", List.of(port("admin", 9000), port("http", 8080)), ready("127.0.0.1")),
        slice("b", List.of(port("http", 8081)), ready("127.0.0.2")),
        slice("c", List.of(port("admin", 9000)), ready("127.0.0.3")),
        slice("d", List.of(port("http", null)), ready("127.0.0.4")),
        slice(
            "e", List.of(port("http", 80).edit().withProtocol("UDP").build()), ready("127.0.0.5")));

    assertThat(members()).containsExactly("127.0.0.1:8080", "127.0.0.2:8081");
  }

  /** The API server does not check a port's number, and older ones take leading zeros. */
  @Test
  void leavesOutAnEndpointWithABadAddressAndFollowsTheRest() {
    watch(
        slice("a", List.of(port("http", 0)), ready("127.0.0.1")),
        slice("b", List.of(port("http", 65536)), ready("127.0.0.2")),
        slice("c", ready("127.0.0.03"), terminating("127.0.0.4")));
    assertThat(members()).containsExactly("127.0.0.4:80");

    cluster.put(slice("d", ready("127.0.0.5")));

    expect("127.0.0.5:80");
  }

  @Test
  void takesTheUnnamedPortWithoutAName() {
    orders.port("");
    watch(
        slice("a", List.of(port("", 81)), ready("127.0.0.1")),
        slice("b", List.of(port(null, 82)), ready("127.0.0.2")),
        slice("c", ready("127.0.0.3")));

    assertThat(members()).containsExactly("127.0.0.1:81", "127.0.0.2:82");
  }

  @Test
  void emptiesThePoolWhenThePortGoes() {
    watch(slice("a", ready("127.0.0.1")));

    cluster.put(slice("a", List.of(port("web", 80)), ready("127.0.0.1")));

    expect();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void takesOneAddressFamilyOfADualStackService(boolean ipv6) {
    orders.ipv6(ipv6);
    watch(
        slice("v4", ready("127.0.0.1")),
        slice("v6", ready("::1")).edit().withAddressType("IPv6").build(),
        slice("names", ready("localhost")).edit().withAddressType("FQDN").build());

    assertThat(members()).containsExactly(ipv6 ? "[::1]:80" : "127.0.0.1:80");
  }

  @Test
  void takesReadyEndpointsAndThoseThatDoNotSay() {
    watch(
        slice(
            "a",
            ready("127.0.0.1"),
            endpoint("127.0.0.2", null, null, null),
            new EndpointBuilder().withAddresses("127.0.0.3", "127.0.0.33").build(),
            // As with publishNotReadyAddresses.
            endpoint("127.0.0.4", true, false, true),
            endpoint("127.0.0.5", false, false, false),
            terminating("127.0.0.6")));

    assertThat(members())
        .containsExactly("127.0.0.1:80", "127.0.0.2:80", "127.0.0.3:80", "127.0.0.4:80");
  }

  @Test
  void usesTerminatingEndpointsOnlyWhileNoSliceHasAReadyOne() {
    watch(
        slice(
            "old",
            terminating("127.0.0.1"),
            endpoint("127.0.0.2", false, false, true),
            endpoint("127.0.0.3", false, null, null)));
    assertThat(members()).containsExactly("127.0.0.1:80");

    cluster.put(slice("new", ready("127.0.0.4")));

    expect("127.0.0.4:80");
  }

  @Test
  void keepsTheLoadOfAnEndpointThatMovesToAnotherSlice() {
    watch(slice("a", ready("127.0.0.1")));
    try (Lease lease = pool.tryAcquire().orElseThrow()) {
      cluster.put(slice("b", ready("127.0.0.1")));
      cluster.put(slice("a", ready("127.0.0.2")));

      expect("127.0.0.1:80", "127.0.0.2:80");
      assertThat(pool.members()).contains(lease.member());
      assertThat(lease.member().inFlight()).isOne();
    }
  }

  @Test
  void labelsMembersForZonePreferenceAndTls() {
    watch(slice("a", inZone("east", "127.0.0.1"), inZone("west", "127.0.0.2"), ready("127.0.0.3")));
    pool.reconfigure(pool.toBuilder().balancer(Balancer.preferZone("west", Balancer.roundRobin())));

    for (int i = 0; i < 6; i++) {
      try (Lease lease = pool.tryAcquire().orElseThrow()) {
        assertThat(lease.upstream().authority()).isEqualTo("127.0.0.2:80");
        assertThat(lease.upstream().labels()).containsEntry(Upstream.HOST_NAME, "orders.shop.svc");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "Orders", "orders,tier=db", "shop/orders", "orders-"})
  void refusesNamesThatKubernetesWould(String name) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> EndpointSliceDiscovery.service("shop", name))
        .withMessageContainingAll("service", '"' + name + '"');
    assertThatIllegalArgumentException()
        .isThrownBy(() -> EndpointSliceDiscovery.service(name, "orders"))
        .withMessageContainingAll("namespace", '"' + name + '"');
  }
}
