package io.evenkeel.core;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadPoolExecutor;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final List<String> ORDER =
      List.of(
          "internal", "upstream", "balancer", "health", "discovery", "pool", "metrics", "testing");
  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.evenkeel.core");

  private static String[] packages(List<String> names) {
    return names.stream().map(name -> "io.evenkeel.core." + name + "..").toArray(String[]::new);
  }

  @Test
  void aPackageUsesOnlyThoseBeforeIt() {
    noClasses().should().resideOutsideOfPackages(packages(ORDER)).check(SOURCE);
    for (int index = 0; index < ORDER.size() - 1; index++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(ORDER.subList(index, index + 1)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(ORDER.subList(index + 1, ORDER.size())))
          .check(SOURCE);
    }
  }

  @Test
  void onlyTheBinderNeedsMicrometer() {
    noClasses()
        .that()
        .resideOutsideOfPackages(packages(List.of("metrics")))
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.micrometer..")
        .check(SOURCE);
  }

  @Test
  void coreStartsNoThread() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(
            Thread.class, ThreadPoolExecutor.class, ForkJoinPool.class, java.util.Timer.class)
        .check(SOURCE);
  }
}
