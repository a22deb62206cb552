package host;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.kubernetes.EndpointSliceDiscovery;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;

/**
 * Takes the server that it is given for the API server, and prints how many members that yields.
 */
public final class Main {
  public static void main(String[] args) {
    Config config = new ConfigBuilder(Config.empty()).withMasterUrl("http://" + args[0]).build();
    try (KubernetesClient client = new KubernetesClientBuilder().withConfig(config).build();
        UpstreamPool pool =
            UpstreamPool.builder("app")
                .discovery(EndpointSliceDiscovery.service("shop", "app").build(client))
                .build()) {
      pool.ready().toCompletableFuture().join();
      System.out.println(pool.members().size());
    }
  }
}
