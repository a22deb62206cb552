package io.evenkeel.netty.containers;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import io.evenkeel.core.upstream.Upstream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.images.builder.Transferable;

/** An nginx container that answers with its name and the request's target. */
final class Nginx implements AutoCloseable {
  private static final String IMAGE =
      System.getenv().getOrDefault("LB_TEST_NGINX_IMAGE", "nginx:stable-alpine");
  private static final String CONFIGURATION =
      "events {} http { access_log off; server { listen 80; return 200 '%s $request_uri'; } }";

  private final GenericContainer<?> container = new GenericContainer<>(IMAGE);
  private final int port;

  Nginx(String name) throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    // A port of Docker's choosing would change at a restart.
    PortBinding fixed =
        new PortBinding(Ports.Binding.bindIpAndPort("127.0.0.1", port), ExposedPort.tcp(80));
    container
        .withExposedPorts(80)
        .withCreateContainerCmdModifier(create -> create.getHostConfig().withPortBindings(fixed))
        .withCopyToContainer(
            Transferable.of(CONFIGURATION.formatted(name)), "/etc/nginx/nginx.conf")
        .waitingFor(Wait.forHttp("/"))
        .start();
  }

  Upstream upstream() {
    return Upstream.of("127.0.0.1", port);
  }

  void stop() {
    container.getDockerClient().stopContainerCmd(container.getContainerId()).exec();
  }

  void start() {
    container.getDockerClient().startContainerCmd(container.getContainerId()).exec();
  }

  /** Gives nginx no time to finish anything. */
  void restart() {
    container
        .getDockerClient()
        .restartContainerCmd(container.getContainerId())
        .withTimeout(0)
        .exec();
  }

  void pause() {
    container.getDockerClient().pauseContainerCmd(container.getContainerId()).exec();
  }

  void unpause() {
    container.getDockerClient().unpauseContainerCmd(container.getContainerId()).exec();
  }

  @Override
  public void close() {
    container.stop();
  }
}
