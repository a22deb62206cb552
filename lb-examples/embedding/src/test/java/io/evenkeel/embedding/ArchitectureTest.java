package io.evenkeel.embedding;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses EXAMPLES = new ClassFileImporter().importPath("target/classes");

  @Test
  void usesOnlyThePublicApi() {
    noClasses().should().dependOnClassesThat().resideInAPackage("..internal..").check(EXAMPLES);
  }

  @Test
  void clientSideExamplesNeedOnlyTheCore() {
    noClasses()
        .that()
        .resideInAnyPackage("..embedding.custom")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..netty..", "io.micrometer..")
        .check(EXAMPLES);
  }

  @Test
  void eachExampleCanBeCopiedAlone() {
    slices()
        .matching("io.evenkeel.embedding.(*)")
        .should()
        .notDependOnEachOther()
        .ignoreDependency(resideInAPackage("..demo"), alwaysTrue())
        .check(EXAMPLES);
  }
}
