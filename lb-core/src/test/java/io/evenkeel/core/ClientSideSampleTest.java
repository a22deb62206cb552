package io.evenkeel.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.call.Invoker;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.MemberState;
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
  private static String call(SocketAddress address) throws IOException {
    try (Socket socket = new Socket()) {
      socket.connect(address);
      return "connected";
    }
  }

  @Test
  void aDeadUpstreamFailsNoCallAndStopsGettingThem() throws Exception {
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
      Invoker<String> orders = Invoker.<String>builder(pool).build();
      for (int request = 0; request < 40; request++) {
        String result = orders.call(lease -> call(lease.upstream().address()));
        assertThat(result).isEqualTo("connected");
      }
      assertThat(pool.explain().get(1).state()).isEqualTo(MemberState.EJECTED);
      assertThat(pool.members()).extracting(Member::inFlight).containsOnly(0);
    }
  }
}
