package io.evenkeel.netty;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.netty.internal.channel.NettyVersion;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads the library over real jars of a Netty that is too old, which the build has fetched. */
class OldNettyTest {
  private static final String NEEDS =
      "Evenkeel needs Netty " + NettyVersion.OLDEST + " or later, but found ";

  /** The class path, with the old jars of one series in place of those that have this prefix. */
  private static URLClassLoader replacing(String prefix, String series) throws IOException {
    List<Path> paths = new ArrayList<>();
    try (Stream<Path> jars = Files.list(Path.of("target", "old-netty"))) {
      jars.filter(jar -> jar.getFileName().toString().contains("-" + series + "."))
          .forEach(paths::add);
    }
    Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .map(Path::of)
        .filter(path -> !path.getFileName().toString().startsWith(prefix))
        .forEach(paths::add);
    List<URL> urls = new ArrayList<>();
    for (Path path : paths) {
      urls.add(path.toUri().toURL());
    }
    return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }

  private static Object call(ClassLoader loader, String type, String method) throws Exception {
    return loader.loadClass("io.evenkeel.netty." + type).getMethod(method).invoke(null);
  }

  @ParameterizedTest
  @CsvSource({
    "http.HttpProxy, builder",
    "tcp.TcpProxy, builder",
    "connection.Backend, builder",
    "connection.Dialer, builder",
    "health.HttpProbe, builder",
    "health.TcpProbe, builder",
    "health.GrpcProbe, builder",
    "transport.Transport, best",
    "transport.Transport, nio"
  })
  void saysWhatItNeedsOnNetty41(String type, String method) throws IOException {
    try (URLClassLoader loader = replacing("netty-", "4.1")) {
      assertThatThrownBy(() -> call(loader, type, method))
          .hasStackTraceContaining(NEEDS + "netty-common 4.1.")
          .hasStackTraceContaining("netty.version");
    }
  }

  /** An application may well make these first, and must get as far as the message. */
  @ParameterizedTest
  @ValueSource(
      strings = {"http.Route", "ingress.Ingress", "tls.ClientTls", "connection.RetryPolicy"})
  void mereSettingsStillLinkOnNetty41(String type) throws Exception {
    try (URLClassLoader loader = replacing("netty-", "4.1")) {
      Object builder = call(loader, type, "builder");

      assertThat(builder.getClass().getMethod("build").invoke(builder)).isNotNull();
    }
  }

  @Test
  void namesTheOneJarThatIsTooOld() throws IOException {
    try (URLClassLoader loader = replacing("netty-codec-http-", "4.2")) {
      assertThatThrownBy(() -> call(loader, "http.HttpProxy", "builder"))
          .hasStackTraceContaining(NEEDS + "netty-codec-http 4.2.19.Final");
    }
  }

  @Test
  void theManualStatesTheOldestVersion() throws IOException {
    for (String page : List.of("README.md", "docs/spring-boot.md")) {
      assertThat(Files.readString(Path.of("..", page)))
          .as(page)
          .contains("needs Netty " + NettyVersion.OLDEST + " or later");
    }
  }
}
