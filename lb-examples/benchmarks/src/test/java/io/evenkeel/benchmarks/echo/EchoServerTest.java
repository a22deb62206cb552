package io.evenkeel.benchmarks.echo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.evenkeel.benchmarks.client.Clients;
import io.evenkeel.benchmarks.client.Dialogue;
import io.evenkeel.benchmarks.machine.Jdk;
import io.evenkeel.benchmarks.machine.Sandbox;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@EnabledOnOs(OS.LINUX)
class EchoServerTest {
  @ParameterizedTest
  @EnumSource
  void echoesOnAsManyConnectionsAsItsModelAllows(Model model) throws Exception {
    List<String> command =
        Jdk.command(List.of("-XX:TieredStopAtLevel=1"), EchoServer.class, List.of(model.name()));
    try (Sandbox sandbox = Sandbox.open()) {
      String line =
          sandbox.start("echo", command).awaitLine(EchoServer.LISTENING, EchoServer.UNAVAILABLE);
      if (model == Model.IO_URING || model == Model.VIRTUAL_THREADS) {
        assumeTrue(line.startsWith(EchoServer.LISTENING), line);
      }
      int port = Integer.parseInt(line.replace(EchoServer.LISTENING, ""));
      var address = new InetSocketAddress(EchoServer.HOST, port);
      try (Clients clients = new Clients(address, Dialogue.echo(3 * EchoServer.BUFFER_BYTES))) {
        while (clients.size() < Math.min(model.capacity(), Model.POOL.capacity() + 1)) {
          assertThat(clients.addIfServedWithin(Duration.ofSeconds(30))).isTrue();
        }
        clients.askEach();
        if (clients.size() == model.capacity()) {
          assertThat(clients.addIfServedWithin(Duration.ofMillis(100))).isFalse();
        }
      }
    }
  }
}
