package io.evenkeel.jdk;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.pool.UpstreamPool;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AddressDiscoveryTest {
  private final BlockingQueue<Runnable> nextLookup = new LinkedBlockingQueue<>();
  private volatile List<String> addresses = List.of("127.0.0.1", "127.0.0.2");
  private volatile String failure;
  private final UpstreamPool pool =
      UpstreamPool.builder("orders")
          .discovery(new AddressDiscovery("orders.test", 80, this::resolve, nextLookup::add))
          .build();

  @AfterEach
  void close() {
    pool.close();
  }

  private InetAddress[] resolve(String host) throws UnknownHostException {
    if (failure != null) {
      throw new UnknownHostException(host + ": " + failure);
    }
    InetAddress[] found = new InetAddress[addresses.size()];
    for (int i = 0; i < found.length; i++) {
      found[i] = InetAddress.getByName(addresses.get(i));
    }
    return found;
  }

  private List<String> membersAfter(int lookups) throws InterruptedException {
    for (int i = 0; i < lookups; i++) {
      nextLookup.take().run();
    }
    return pool.members().stream().map(member -> member.upstream().authority()).toList();
  }

  @BeforeEach
  void awaitTheFirstLookup() {
    pool.ready().toCompletableFuture().join();
  }

  @Test
  void followsTheAddresses() throws Exception {
    assertThat(membersAfter(0)).containsExactly("127.0.0.1:80", "127.0.0.2:80");
    addresses = List.of("127.0.0.2", "::1");
    assertThat(membersAfter(1)).containsExactly("127.0.0.2:80", "[::1]:80");
  }

  @Test
  void anOutageKeepsTheMembers() throws Exception {
    failure = "Temporary failure in name resolution";
    assertThat(membersAfter(20)).hasSize(2);
  }

  @Test
  void aNameThatStaysGoneEmptiesThePool() throws Exception {
    failure = "Name or service not known";
    assertThat(membersAfter(6)).hasSize(2);
    assertThat(membersAfter(1)).isEmpty();
    failure = null;
    assertThat(membersAfter(1)).hasSize(2);
  }

  @Test
  void closingThePoolEndsTheLookups() throws Exception {
    pool.close();
    nextLookup.take().run();
    assertThat(nextLookup).isEmpty();
  }

  @Test
  void theJdksResolverFindsLocalhost() {
    try (UpstreamPool local =
        UpstreamPool.builder("local").discovery(AddressDiscovery.of("localhost", 80)).build()) {
      local.ready().toCompletableFuture().join();
      assertThat(local.members())
          .extracting(member -> member.upstream().authority())
          .contains("127.0.0.1:80");
    }
  }
}
