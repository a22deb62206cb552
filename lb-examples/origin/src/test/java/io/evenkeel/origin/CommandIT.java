package io.evenkeel.origin;

import static io.evenkeel.origin.Client.request;
import static io.evenkeel.origin.Waits.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The packaged jar, as an operator runs it. */
@EnabledOnOs(OS.LINUX)
class CommandIT {
  private static final Pattern LISTENING = Pattern.compile("Listening on ([\\d.]+):(\\d+) ");
  private static final int DESCRIPTORS = 128;

  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;

  private Process start(String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of("prlimit", "--nofile=" + DESCRIPTORS));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-jar", "target/lb-origin.jar"));
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    rig.own(() -> process.destroyForcibly().waitFor());
    return process;
  }

  private Process serve(String... arguments) throws IOException {
    Process process = start(arguments);
    eventually(() -> assertThat(output()).containsPattern(LISTENING));
    MatchResult address = LISTENING.matcher(output()).results().findFirst().orElseThrow();
    rig.address = new InetSocketAddress(address.group(1), Integer.parseInt(address.group(2)));
    return process;
  }

  private String output() throws IOException {
    return Files.readString(folder.resolve("log"));
  }

  private static int exitCode(Process process) throws InterruptedException {
    assertThat(process.waitFor(30, SECONDS)).as("ended").isTrue();
    return process.exitValue();
  }

  /** A server that listened on every address would have taken the port on this one too. */
  private boolean holdsItsPortOn(String host) throws IOException {
    try (ServerSocket rival =
        new ServerSocket(rig.address.getPort(), 1, InetAddress.getByName(host))) {
      return false;
    } catch (BindException taken) {
      return true;
    }
  }

  @Test
  void byDefaultItListensOnLoopbackAloneAndRunsNoScript() throws IOException {
    serve("--port", "0", "--root", "www");
    assertThat(holdsItsPortOn("127.0.0.1")).isTrue();
    assertThat(holdsItsPortOn("127.0.0.2")).isFalse();
    assertThat(rig.ask("GET /").body()).contains("<h1>Evenkeel origin</h1>");
    assertThat(rig.ask("GET /cgi-bin/add?2&3").body()).isEqualTo("CGI is off.\n");
  }

  @Test
  void theFlagsTakeEffect() throws IOException {
    serve(
        "--port=0",
        "--root=www",
        "--bind=127.0.0.2",
        "--cgi",
        "--cgi-bytes=40",
        "--handlers=3",
        "--queue=7");
    assertThat(holdsItsPortOn("127.0.0.2")).isTrue();
    assertThat(rig.ask("GET /cgi-bin/add?2&3").body()).isEqualTo("5\n");
    assertThat(rig.ask("GET /cgi-bin/add").body()).contains("printed over 40 bytes");
    assertThat(rig.ask("GET /-/stages").body())
        .containsPattern("\"handle\": .*\"capacity\": 7,.*\"maxThreads\": 3}");
  }

  @ParameterizedTest
  @CsvSource({
    "--root=pom.xml, --queue=1, --root is not a folder: pom.xml",
    "--root=www, --queue=0, --queue must be from 1 to"
  })
  void aWrongFlagExitsWithTwoAndTheCause(String root, String queue, String cause) throws Exception {
    assertThat(exitCode(start("--port=0", root, queue))).isEqualTo(2);
    assertThat(output()).contains(cause);
  }

  @Test
  void aPortInUseExitsWithOneAndOneLine() throws Exception {
    int port = rig.own(new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))).getLocalPort();
    assertThat(exitCode(start("--port=" + port, "--root=www"))).isOne();
    assertThat(output()).startsWith("Cannot listen on 127.0.0.1:" + port + ": ").hasLineCount(1);
  }

  @Test
  void downloadsThatWouldTakeEveryDescriptorAreAllBegun() throws IOException {
    Rig.writeHuge(folder.resolve("huge"));
    serve("--port=0", "--root=" + folder);
    for (Client client : rig.crowd(DESCRIPTORS / 2, request("GET /huge"))) {
      assertThat(client.head().status()).isEqualTo(200);
    }
  }

  @Test
  void itRecoversWhenDescriptorsRunOutAllTheSame() throws Exception {
    Process server = serve("--port=0", "--root=www");
    assertThat(
            exitCode(new ProcessBuilder("prlimit", "--nofile=32", "--pid=" + server.pid()).start()))
        .isZero();
    List<Client> idle = rig.crowd(32, "");
    assertThat(idle.get(0).isHungUpOn()).isTrue();
    assertThat(rig.ask("GET /-/stages").status()).isEqualTo(200);
    assertThat(output()).contains("Cannot accept");
  }
}
