package io.evenkeel.origin;

import static io.evenkeel.origin.Client.request;
import static io.evenkeel.origin.Waits.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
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

  private int descriptors = DESCRIPTORS;

  private Process start(String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of("prlimit", "--nofile=" + descriptors));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-Xmx16m", "-XX:+ExitOnOutOfMemoryError"));
    command.addAll(List.of("-jar", "target/lb-origin.jar"));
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
    assertThat(process.waitFor(90, SECONDS)).as("ended").isTrue();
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
    // Any, since the parse stage's threads may park them in another order.
    eventually(() -> assertThat(idle).anyMatch(Client::wasHungUpOn));
    assertThat(rig.ask("GET /-/stages").status()).isEqualTo(200);
    assertThat(output()).contains("Cannot accept");
  }

  @Test
  void aSmallHeapBoundsScriptsOutputAndConnections() throws IOException {
    Path scripts = Files.createDirectory(folder.resolve("cgi-bin"));
    Files.writeString(
        scripts.resolve("run"),
        """
        #!/bin/sh
        printf 'Status: 200\\nSoftware: %s\\n\\n' $SERVER_SOFTWARE
        head -c $QUERY_STRING /dev/zero
        while [ $PATH_INFO ] && [ -e hold ]; do sleep 0.05; done
        """);
    Files.setPosixFilePermissions(
        scripts.resolve("run"), PosixFilePermissions.fromString("rwx------"));
    Path hold = Files.createFile(scripts.resolve("hold"));
    rig.own(() -> Files.deleteIfExists(hold));
    descriptors = 1024;
    serve("--port=0", "--root=" + folder, "--cgi", "--cgi-seconds=60");

    // Together they print more than the heap holds, and there is room for eight.
    List<Client> greedy = rig.crowd(40, request("GET /cgi-bin/run/held?250000"));
    eventually(
        () -> assertThat(greedy).filteredOn(CommandIT::isAnswered).hasSizeGreaterThanOrEqualTo(32));
    assertThat(rig.ask("GET /cgi-bin/run?100").field("Software"))
        .matches("evenkeel-origin/[0-9].*");
    Files.delete(hold);
    List<Integer> statuses = new ArrayList<>();
    for (Client client : greedy) {
      statuses.add(client.answer().status());
      client.close();
    }
    assertThat(statuses).containsOnly(200, 503).filteredOn(status -> status == 200).hasSize(8);
    eventually(() -> assertThat(rig.ask("GET /cgi-bin/run?1000000").body()).hasSize(1_000_000));

    // Fewer than the descriptors would allow.
    rig.crowd(300, request("POST /", "Content-Length: 7001") + "a".repeat(7000));
    assertThat(rig.ask("GET /-/stages").body())
        .containsPattern("\"connections\": (1?[0-9]{1,2}|2[0-5][0-9]),");
  }

  private static boolean isAnswered(Client client) {
    try {
      return client.input.available() > 0;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
