package io.evenkeel.integrations;

import io.evenkeel.contract.TestServer;
import io.grpc.EquivalentAddressGroup;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannelBuilder;
import io.grpc.NameResolver;
import io.grpc.NameResolverProvider;
import io.grpc.NameResolverRegistry;
import io.grpc.StatusOr;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A name resolver of an application's own, whose list and service config a test sets. */
final class ListResolver extends NameResolverProvider {
  private final String scheme = "list-" + UUID.randomUUID();
  private volatile List<TestServer> servers;
  private volatile Map<String, ?> serviceConfig = Map.of();
  private volatile Runnable announce = () -> {};

  ListResolver(List<TestServer> servers) {
    this.servers = servers;
    NameResolverRegistry.getDefaultRegistry().register(this);
  }

  ManagedChannelBuilder<?> newChannel() {
    return Grpc.newChannelBuilder(scheme + ":///orders", InsecureChannelCredentials.create());
  }

  void list(List<TestServer> servers) {
    this.servers = servers;
    announce.run();
  }

  void configure(Map<String, ?> serviceConfig) {
    this.serviceConfig = serviceConfig;
    announce.run();
  }

  @Override
  public NameResolver newNameResolver(URI target, NameResolver.Args args) {
    return new NameResolver() {
      @Override
      public void start(Listener2 listener) {
        announce =
            () -> args.getSynchronizationContext().execute(() -> listener.onResult2(result(args)));
        announce.run();
      }

      @Override
      public String getServiceAuthority() {
        return "orders";
      }

      @Override
      public void shutdown() {}
    };
  }

  private NameResolver.ResolutionResult result(NameResolver.Args args) {
    List<EquivalentAddressGroup> addresses =
        servers.stream()
            .map(
                it -> new EquivalentAddressGroup(new InetSocketAddress(TestServer.HOST, it.port())))
            .toList();
    return NameResolver.ResolutionResult.newBuilder()
        .setAddressesOrError(StatusOr.fromValue(addresses))
        .setServiceConfig(args.getServiceConfigParser().parseServiceConfig(serviceConfig))
        .build();
  }

  @Override
  public String getDefaultScheme() {
    return scheme;
  }

  @Override
  protected boolean isAvailable() {
    return true;
  }

  @Override
  protected int priority() {
    return 0;
  }
}
