package io.evenkeel.core;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.evenkeel.core.internal.CallingThreadScheduler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String ROOT = "io.evenkeel.core.";

  /**
   * Every package, each of which may use only those before it. A cycle of any length must break
   * this order somewhere. Subpackages are listed too, so a package and its internals cannot use
   * each other.
   */
  private static final List<String> ORDER =
      Stream.of(
              "internal",
              "upstream",
              "upstream.internal",
              "balancer",
              "health",
              "health.internal",
              "load.internal",
              "discovery",
              "pool.internal",
              "pool",
              "call.internal",
              "call",
              "metrics.internal",
              "metrics",
              "testing",
              "testing.simulation")
          .map(ROOT::concat)
          .toList();

  private static final Pattern PACKAGE = Pattern.compile("(?m)^package ([a-z.]+);");
  private static final Pattern IMPORT =
      Pattern.compile("(?m)^import (?:static )?([a-z.]+)\\.[A-Z]");
  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.evenkeel.core");

  private static String[] packagesAfter(String name) {
    return ORDER.subList(ORDER.indexOf(name) + 1, ORDER.size()).toArray(String[]::new);
  }

  @Test
  void everyPackageHasAPlaceInTheOrder() {
    noClasses().should().resideOutsideOfPackages(ORDER.toArray(String[]::new)).check(SOURCE);
  }

  @Test
  void aPackageUsesOnlyThoseBeforeIt() {
    for (String name : ORDER) {
      noClasses()
          .that()
          .resideInAPackage(name)
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packagesAfter(name))
          .because("packages must form no cycle")
          .check(SOURCE);
    }
  }

  /** Reads the source, because ArchUnit sees no import that serves only Javadoc or a constant. */
  @Test
  void aFileImportsOnlyFromPackagesBeforeItsOwn() throws IOException {
    List<Path> files;
    try (Stream<Path> tree = Files.walk(Path.of("src/main/java/io"))) {
      files = tree.filter(path -> path.toString().endsWith(".java")).toList();
    }
    assertThat(files).isNotEmpty();
    for (Path file : files) {
      String text = Files.readString(file);
      String own = PACKAGE.matcher(text).results().findFirst().orElseThrow().group(1);
      assertThat(packagesAfter(own))
          .as("packages that %s must not import", file)
          .noneMatch(IMPORT.matcher(text).results().map(it -> it.group(1)).toList()::contains);
    }
  }

  @Test
  void onlyTheBinderNeedsMicrometer() {
    noClasses()
        .that()
        .resideOutsideOfPackage(ROOT + "metrics..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.micrometer..")
        .check(SOURCE);
  }

  @Test
  void coreStartsNoThread() {
    noClasses()
        .that()
        .doNotBelongToAnyOf(CallingThreadScheduler.class) // its thread factory makes none
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(
            Thread.class,
            ThreadPoolExecutor.class,
            ScheduledThreadPoolExecutor.class,
            ForkJoinPool.class,
            java.util.Timer.class)
        .check(SOURCE);
  }
}
