package io.evenkeel.kubernetes;

import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.dsl.NonDeletingOperation;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fabric8.mockwebserver.Context;
import io.fabric8.mockwebserver.MockWebServer;
import io.fabric8.mockwebserver.http.Dispatcher;
import java.net.InetAddress;
import java.util.HashMap;

/** fabric8's mock server on loopback, and a client that reads nothing of the machine's settings. */
final class MockCluster implements AutoCloseable {
  final String url;
  final KubernetesClient client;
  private final KubernetesMockServer server;

  MockCluster(Dispatcher api) {
    server =
        new KubernetesMockServer(new Context(), new MockWebServer(), new HashMap<>(), api, false);
    server.init(InetAddress.getLoopbackAddress(), 0);
    url = "http://127.0.0.1:" + server.getPort();
    Config config =
        new ConfigBuilder(Config.empty())
            .withMasterUrl(url)
            .withHttp2Disable(true)
            .withWatchReconnectInterval(10)
            .withRequestRetryBackoffLimit(0)
            .build();
    client = new KubernetesClientBuilder().withConfig(config).build();
  }

  void put(EndpointSlice slice) {
    client.resource(slice).unlock().createOr(NonDeletingOperation::update);
  }

  @Override
  public void close() {
    client.close();
    server.destroy();
  }
}
