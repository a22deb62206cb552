package io.evenkeel.benchmarks.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;

import io.evenkeel.benchmarks.gateway.GatewayJar;
import io.evenkeel.benchmarks.machine.BenchmarkException;
import io.evenkeel.benchmarks.machine.Child;
import io.evenkeel.benchmarks.machine.Jvm;
import io.evenkeel.benchmarks.machine.Sandbox;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The gateway process, as an operator handles it. */
final class SoakedGateway {
  private static final List<String> JVM_FLAGS =
      Stream.concat(
              Stream.of("-Xmx256m", "-Dio.netty.leakDetection.level=paranoid"), Jvm.FLAGS.stream())
          .toList();
  private static final Duration RELOAD_LIMIT = ofSeconds(30);

  private final Sandbox sandbox;
  private final GatewayFile file;
  private final Child process;
  private int reloads;

  SoakedGateway(Sandbox sandbox, GatewayJar jar, GatewayFile file)
      throws IOException, InterruptedException {
    this.sandbox = sandbox;
    this.file = file;
    process = sandbox.start("gateway", jar.command(JVM_FLAGS, file.write(sandbox, 0), 2));
    process.awaitAnswer(URI.create("http://" + file.admin() + "/ready"));
  }

  Child process() {
    return process;
  }

  /** Changes the file, and has it read by SIGHUP and by the admin route in turn. */
  void reload() throws IOException, InterruptedException {
    file.write(sandbox, ++reloads);
    if (reloads % 2 == 0) {
      process.signal("HUP");
    } else {
      admin("POST", "/reload");
    }
    long start = System.nanoTime();
    while (logLines("Reloaded").size() < reloads) {
      if (System.nanoTime() - start > RELOAD_LIMIT.toNanos()) {
        throw new BenchmarkException("Reload " + reloads + " failed: " + logLines(" ERROR "));
      }
      Thread.sleep(100);
    }
  }

  String admin(String method, String path) throws IOException {
    var connection =
        (HttpURLConnection)
            URI.create("http://" + file.admin() + path).toURL().openConnection(Proxy.NO_PROXY);
    connection.setRequestMethod(method);
    connection.setReadTimeout((int) RELOAD_LIMIT.toMillis());
    try {
      return new String(connection.getInputStream().readAllBytes(), UTF_8);
    } finally {
      connection.disconnect();
    }
  }

  List<String> logLines(String containing) throws IOException {
    return process.output().lines().filter(line -> line.contains(containing)).toList();
  }
}
