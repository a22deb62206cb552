package io.evenkeel.netty;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final List<String> ORDER =
      List.of(
          "internal.channel..",
          "internal.memory",
          "internal.message",
          "internal.http1",
          "internal.http2",
          "transport",
          "dns..",
          "tls",
          "ingress..",
          "access",
          "internal.access",
          "connection..",
          "health",
          "tcp..",
          "http.exchange",
          "http.filter",
          "http.internal",
          "http.internal.http2",
          "http.internal.http1",
          "http",
          "metrics");
  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.evenkeel.netty");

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
}
