package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.client.Clients;
import io.evenkeel.benchmarks.client.Dialogue;
import io.evenkeel.benchmarks.load.LoadGenerator;
import io.evenkeel.benchmarks.machine.BenchmarkException;
import io.evenkeel.benchmarks.machine.Child;
import io.evenkeel.benchmarks.machine.Loopback;
import io.evenkeel.benchmarks.tls.Tls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** A proxy that is serving one workload. */
record RunningProxy(Rig rig, Workload workload, Contender contender, Child process, URI url) {
  static final Duration ROUND = Duration.ofSeconds(1);
  private static final Duration ROUND_LIMIT = Duration.ofSeconds(30);

  static RunningProxy start(Rig rig, Workload workload, Contender contender, Origins origins)
      throws IOException, InterruptedException {
    String address = rig.loopback().freeAddress();
    Child process = contender.start(rig, workload, address, origins.addresses());
    RunningProxy proxy =
        new RunningProxy(rig, workload, contender, process, workload.urlAt(address));
    if (workload.isGrpc()) {
      process.awaitListening(proxy.url); // its load generator checks the messages
    } else {
      proxy.checkAnswer();
    }
    return proxy;
  }

  /** A load generator would count a redirect, a wrong body or an unchecked token as a success. */
  private void checkAnswer() throws IOException, InterruptedException {
    SSLSocketFactory tls = workload.usesTls() ? rig.certificate().trustingSockets() : null;
    Map<String, String> credentials = workload.load().credentials();
    int received = process.awaitAnswer(url, tls, credentials).length;
    if (received != workload.bodyBytes()) {
      throw new BenchmarkException(
          "%s answered with %d bytes, not %d."
              .formatted(contender.name(), received, workload.bodyBytes()));
    }
    for (var header : credentials.entrySet()) {
      String forged = header.getValue().replaceFirst(".{8}$", "AAAAAAAA");
      if (isServedWith(Map.of(header.getKey(), forged), tls)) {
        throw new BenchmarkException(contender.name() + " accepted a forged token.");
      }
    }
  }

  private boolean isServedWith(Map<String, String> headers, @Nullable SSLSocketFactory tls) {
    try {
      Loopback.get(url, tls, headers);
      return true;
    } catch (IOException refused) {
      return false;
    }
  }

  /** Its CPU time per request under the workload's load generator. */
  Trial cost() {
    return new Trial(
        contender.name(), contender.warmUpSeconds(), () -> process.microsEach(this::load));
  }

  /** For loads that the workload's generator cannot give. None is connected yet. */
  Clients newClients() throws IOException {
    return new Clients(
        new InetSocketAddress(url.getHost(), url.getPort()),
        Dialogue.http(url, workload.bodyBytes()));
  }

  /** Loads the proxy for one round, and returns how many requests it answered. */
  long load() throws IOException, InterruptedException {
    LoadGenerator load = workload.load();
    List<String> command = load.command(url, ROUND);
    if (workload.usesTls()) {
      command = Tls.restrict(rig.sandbox(), command);
    }
    try (Child generator = rig.startOnLoadCore(load.program().name(), command)) {
      return load.answeredRequests(generator.awaitOutput(ROUND_LIMIT));
    }
  }
}
