package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.client.Clients;
import io.evenkeel.benchmarks.client.Dialogue;
import io.evenkeel.benchmarks.load.LoadGenerator;
import io.evenkeel.benchmarks.machine.BenchmarkException;
import io.evenkeel.benchmarks.machine.Child;
import io.evenkeel.benchmarks.tls.Tls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLSocketFactory;

/** A proxy that is serving one workload. */
record RunningProxy(Rig rig, Workload workload, Contender contender, Child process, URI url) {
  static final Duration ROUND = Duration.ofSeconds(1);
  private static final Duration ROUND_LIMIT = Duration.ofSeconds(30);

  static RunningProxy start(Rig rig, Workload workload, Contender contender, Origins origins)
      throws IOException, InterruptedException {
    String address = rig.loopback().freeAddress();
    Child process = contender.start(rig, workload, address, origins.addresses());
    URI url = Origins.bodyAt(workload.scheme(), address);
    SSLSocketFactory tls = workload.usesTls() ? rig.certificate().trustingSockets() : null;
    // A load generator would count a redirect or a wrong body as a success.
    int received = process.awaitAnswer(url, tls).length;
    if (received != workload.bodyBytes()) {
      throw new BenchmarkException(
          "%s answered with %d bytes, not %d."
              .formatted(contender.name(), received, workload.bodyBytes()));
    }
    return new RunningProxy(rig, workload, contender, process, url);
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
