package io.evenkeel.gateway;

import static io.evenkeel.netty.testing.Wire.request;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.gateway.FaultAgent.Fault;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Waits;
import io.evenkeel.netty.transport.Transport;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The packaged jar exits and says why when memory runs out or an event loop dies. */
class FatalErrorsIT {
  private static final String HEAP = "Out of memory: the heap is full.";
  private static final String DIRECT = "Out of memory: direct memory is used up.";
  private static final String LOOP = "An event loop died.";

  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;
  private String collector = "-XX:+UseSerialGC";

  @BeforeEach
  void configure() throws IOException {
    listenOn(0);
  }

  private void listenOn(int port) throws IOException {
    Files.writeString(
        folder.resolve("gateway.yaml"),
        """
        listeners: [{bind: "127.0.0.1:%d", pool: app}]
        pools: {app: {upstreams: ["%s"]}}
        admin: {bind: "127.0.0.1:0"}
        """
            .formatted(port, rig.origin().answering("served").upstream()));
  }

  private List<String> flags() throws IOException {
    return List.of(
        "-Xmx32m",
        "-XX:MaxDirectMemorySize=16m",
        "-XX:TieredStopAtLevel=1",
        collector,
        FaultAgent.flag(folder));
  }

  private Child start(String... arguments) throws IOException {
    Child gateway = rig.own(Child.gateway(folder, flags(), arguments));
    awaitOutput(gateway, "Admin on");
    return gateway;
  }

  private Child serve(String... more) throws IOException {
    Stream<String> usual = Stream.of("-f", "gateway.yaml", "--threads", "1");
    return start(Stream.concat(usual, Stream.of(more)).toArray(String[]::new));
  }

  private void cause(Fault fault, Child gateway) throws IOException {
    FaultAgent.cause(fault, folder, gateway.handle());
  }

  private static void awaitOutput(Child gateway, String... texts) {
    Waits.onceStarted(() -> assertThat(gateway.output()).contains(texts));
  }

  private static void assertExits(Child gateway, String reason) {
    assertThat(gateway.exitCode()).isOne();
    assertThat(gateway.output())
        .containsOnlyOnce(reason)
        .contains("Process " + gateway.handle().pid() + " exits.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-XX:+UseSerialGC", "-XX:+UseG1GC"})
  void aHeapThatStaysFullEndsItThoughNobodyReportsTheError(String flag) throws IOException {
    collector = flag;
    Child gateway = serve();
    cause(Fault.FULL_HEAP, gateway);
    assertExits(gateway, HEAP);
  }

  @ParameterizedTest
  @EnumSource(names = {"HEAP_ERROR_UNCAUGHT", "HEAP_ERROR_LOGGED_AS_A_CAUSE"})
  void oneFailedAllocationEndsIt(Fault fault) throws IOException {
    Child gateway = serve();
    cause(fault, gateway);
    assertExits(gateway, HEAP);
    assertThat(gateway.output()).contains("OutOfMemoryError: Java heap space", "FaultAgent.run");
  }

  @Test
  void directMemoryThatRunsOutInAHandlerEndsIt() throws IOException {
    Child gateway = serve();
    cause(Fault.FULL_DIRECT_MEMORY, gateway);
    awaitOutput(gateway, "The agent holds all direct memory");
    rig.connect(gateway.adminPort()).send(request("GET /ready"));
    assertExits(gateway, DIRECT);
  }

  @Test
  void anErrorThatNettyOnlyLogsEndsTheDemo() throws IOException {
    Child demo = start("demo", "--port", "0");
    cause(Fault.DIRECT_ERROR_IN_A_TASK, demo);
    assertExits(demo, DIRECT);
  }

  @ParameterizedTest
  @MethodSource("io.evenkeel.netty.testing.Rig#transports")
  void oneDeadEventLoopOfTwoEndsIt(Transport transport) throws IOException {
    Child gateway = start("-f", "gateway.yaml", "--threads", "2", "--transport", "" + transport);
    cause(Fault.DEAD_EVENT_LOOP, gateway);
    assertExits(gateway, LOOP);
    assertThat(gateway.output()).contains("the agent killed this loop");
  }

  @Test
  void otherErrorsAreOnlyLogged() throws IOException {
    Child gateway = serve();
    cause(Fault.OTHER_ERRORS, gateway);
    awaitOutput(gateway, "StackOverflowError: in a task", "StackOverflowError: in a thread");
    assertThat(rig.connect(gateway.listenerPort()).ask("GET /").body).isEqualTo("served");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aLogThatNobodyReadsDoesNotKeepItAlive() throws IOException {
    Process gateway =
        new ProcessBuilder(Child.gatewayCommand(flags(), "-f", "gateway.yaml"))
            .directory(folder.toFile())
            .start();
    rig.<AutoCloseable>own(gateway::destroyForcibly);
    Waits.onceStarted(() -> assertThat(gateway.getErrorStream().available()).isPositive());
    FaultAgent.cause(Fault.HEAP_ERROR_WITH_A_FULL_PIPE, folder, gateway.toHandle());
    assertThat(Waits.exitCode(gateway)).isOne();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aWorkerIsReplacedAndASupervisorExits() throws IOException {
    // The rig holds this port without listening, so that a worker may bind it.
    int port = ((InetSocketAddress) rig.refusing().address()).getPort();
    listenOn(port);
    Child gateway = serve("--workers", "1");
    awaitOutput(gateway, "Worker 1 is process");
    ProcessHandle first = gateway.handle().children().findAny().orElseThrow();

    FaultAgent.cause(Fault.FULL_HEAP, folder, first);
    Waits.onceStarted(
        () -> assertThat(gateway.output()).containsPattern("(?s)replacing it.*is process"));
    assertThat(gateway.output())
        .contains(HEAP, "Process " + first.pid() + " exits.", "Worker 1 exited with 1");
    assertThat(rig.connect(port).ask("GET /").body).isEqualTo("served");

    ProcessHandle second = gateway.handle().children().findAny().orElseThrow();
    rig.<AutoCloseable>own(second::destroyForcibly);
    cause(Fault.DEAD_EVENT_LOOP, gateway);
    assertExits(gateway, LOOP);
    // A dead process that nobody has reaped counts as alive, but has no command.
    Waits.eventually(() -> assertThat(second.info().command()).isEmpty());
  }
}
