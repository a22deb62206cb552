package io.evenkeel.netty;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  /** Every package. Each may use only those before it. */
  private static final List<String> ORDER =
      List.of(
          "internal.channel.workaround",
          "internal.channel",
          "transport",
          "dns",
          "tls",
          "internal.memory",
          "memory",
          "internal.message",
          "internal.stream",
          "internal.http1",
          "internal.http2",
          "internal.ingress",
          "ingress",
          "access",
          "internal.access",
          "internal.dial",
          "internal.upstream",
          "connection",
          "health",
          "http.exchange",
          "internal.body",
          "internal.handlers",
          "internal.proxy",
          "tcp",
          "http.filter",
          "http",
          "http.testing",
          "metrics");

  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.evenkeel.netty");

  private static final Pattern IMPORT =
      Pattern.compile("(?m)^import (?:static )?io\\.evenkeel\\.netty\\.([a-z0-9.]+)\\.[A-Z]");

  private static String[] packages(List<String> names) {
    return names.stream().map(name -> "io.evenkeel.netty." + name).toArray(String[]::new);
  }

  @Test
  void aPackageUsesOnlyThoseBeforeIt() {
    noClasses().should().resideOutsideOfPackages(packages(ORDER)).check(SOURCE);
    for (int index = 0; index < ORDER.size() - 1; index++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(List.of(ORDER.get(index))))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(ORDER.subList(index + 1, ORDER.size())))
          .check(SOURCE);
    }
  }

  /** ArchUnit sees neither a permits clause, nor a cast, nor a constant that was inlined. */
  @Test
  void aFileImportsOnlyFromPackagesBeforeItsOwn() throws IOException {
    Path root = Path.of("src/main/java/io/evenkeel/netty");
    List<Path> sources;
    try (Stream<Path> all = Files.walk(root)) {
      sources = all.filter(Files::isRegularFile).toList();
    }
    assertThat(sources).isNotEmpty();
    for (Path source : sources) {
      String own = root.relativize(source.getParent()).toString().replace(File.separator, ".");
      assertThat(IMPORT.matcher(Files.readString(source)).results().map(found -> found.group(1)))
          .as("what %s imports", source)
          .isSubsetOf(ORDER.subList(0, ORDER.indexOf(own) + 1));
    }
  }
}
