package io.evenkeel.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs the manual's first sample, which uses lb-core alone, against real sockets. */
class ClientSideSampleTest {
  private static void send(UpstreamPool pool) throws IOException {
    try (Lease lease = pool.tryAcquire().orElseThrow()) {
      try {
        call(lease.upstream().address());
        lease.complete(Outcome.SUCCESS);
      } catch (IOException e) {
        lease.complete(Outcome.FAILURE);
        throw e;
      }
    }
  }

  private static void call(SocketAddress address) throws IOException {
    try (Socket socket = new Socket()) {
      socket.connect(address);
    }
  }

  @Test
  void aDeadUpstreamStopsGettingCalls() throws IOException {
    try (ServerSocket live = new ServerSocket(0, 100, InetAddress.getByName("127.0.0.1"));
        Socket dead = new Socket()) {
      dead.bind(new InetSocketAddress("127.0.0.1", 0));
      UpstreamPool pool =
          UpstreamPool.builder("orders")
              .upstreams(
                  List.of(
                      Upstream.of("127.0.0.1:" + live.getLocalPort()),
                      Upstream.of("127.0.0.1:" + dead.getLocalPort()).withWeight(2)))
              .build();
      int failed = 0;
      for (int request = 0; request < 40; request++) {
        try {
          send(pool);
        } catch (IOException refused) {
          failed++;
        }
      }
      assertThat(failed).isEqualTo(5);
      assertThat(pool.members()).extracting(Member::inFlight).containsOnly(0);
    }
  }
}
