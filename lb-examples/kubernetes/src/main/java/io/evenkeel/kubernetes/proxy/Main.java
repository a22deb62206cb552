package io.evenkeel.kubernetes.proxy;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.kubernetes.EndpointSliceDiscovery;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.transport.Transport;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.EventLoopGroup;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line. */
@Command(
    name = "lb-kubernetes",
    description = "Proxies HTTP to the endpoints of a Kubernetes service.",
    showDefaultValues = true,
    sortOptions = false)
public final class Main implements Callable<Integer> {
  private static final Logger LOG = LoggerFactory.getLogger(Main.class);
  // Within the 30 s that Kubernetes gives a pod by default.
  private static final Duration GRACE = Duration.ofSeconds(20);

  @Parameters(
      index = "0",
      paramLabel = "NAMESPACE",
      showDefaultValue = CommandLine.Help.Visibility.NEVER)
  String namespace = "";

  @Parameters(
      index = "1",
      paramLabel = "SERVICE",
      showDefaultValue = CommandLine.Help.Visibility.NEVER)
  String service = "";

  @Option(
      names = "--port-name",
      paramLabel = "NAME",
      description = "The service's port, if it has a name.")
  @Nullable String portName;

  @Option(names = "--ipv6", description = "Use IPv6 endpoints instead of IPv4.")
  boolean ipv6;

  @Option(names = "--zone", paramLabel = "ZONE", description = "Prefer endpoints in this zone.")
  @Nullable String zone;

  @Option(
      names = "--listen-address",
      paramLabel = "ADDRESS",
      description = "Where clients connect.")
  String listenAddress = "127.0.0.1";

  @Option(names = "--listen-port", paramLabel = "PORT", description = "0 takes any free port.")
  int listenPort = 8080;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  public static void main(String[] args) {
    int status =
        new CommandLine(new Main())
            .setExecutionExceptionHandler(
                (failure, command, parsed) -> {
                  command.getErr().println("lb-kubernetes: " + failure);
                  return 1;
                })
            .execute(args);
    System.exit(status);
  }

  @Override
  public Integer call() throws InterruptedException {
    InetSocketAddress address = new InetSocketAddress(listenAddress, listenPort);
    EndpointSliceDiscovery.Builder slices =
        EndpointSliceDiscovery.service(namespace, service)
            .port(portName == null ? "" : portName)
            .ipv6(ipv6);
    Balancer balancer =
        zone == null
            ? Balancer.leastConnections()
            : Balancer.preferZone(zone, Balancer.leastConnections());

    try (KubernetesClient client = newClient();
        UpstreamPool pool =
            UpstreamPool.builder(service)
                .balancer(balancer)
                .discovery(slices.build(client))
                .build()) {
      pool.ready().toCompletableFuture().join();
      serve(pool, address);
    }
    return 0;
  }

  /** Reads the kubeconfig, or in a pod the service account. */
  private static KubernetesClient newClient() {
    Config config = Config.autoConfigure(null);
    // The watch retries by itself. Retries beneath it would only put off the news of a failure.
    config.setRequestRetryBackoffLimit(0);
    return new KubernetesClientBuilder().withConfig(config).build();
  }

  private static void serve(UpstreamPool pool, InetSocketAddress address)
      throws InterruptedException {
    Transport transport = Transport.best();
    EventLoopGroup group = transport.newEventLoopGroup(Runtime.getRuntime().availableProcessors());
    try (HttpProxy proxy = HttpProxy.builder().pool(pool).build()) {
      Channel listener =
          new ServerBootstrap()
              .group(group)
              .channel(transport.serverChannelType())
              .childHandler(proxy.initializer())
              .bind(address)
              .sync()
              .channel();
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(
                  () -> {
                    proxy.shutdown(Duration.ZERO, GRACE).toCompletableFuture().join();
                    listener.close();
                  }));
      LOG.info(
          "Listening on {} with {} members",
          NetUtil.toSocketAddressString((InetSocketAddress) listener.localAddress()),
          pool.members().size());
      listener.closeFuture().sync();
    } finally {
      group.shutdownGracefully();
    }
  }
}
