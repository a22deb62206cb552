package io.evenkeel.netty;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** japicmp goes by package names, and would not notice a package that is no longer exported. */
class ModuleExportsTest {
  @ParameterizedTest
  @ValueSource(strings = {"core", "netty"})
  void aModuleExportsEveryPackageButTheInternalOnes(String name) {
    ModuleDescriptor module =
        ModuleFinder.of(Path.of("..", "lb-" + name, "target/classes"))
            .find("io.evenkeel." + name)
            .orElseThrow()
            .descriptor();

    assertThat(module.exports())
        .filteredOn(export -> !export.isQualified())
        .map(ModuleDescriptor.Exports::source)
        .containsExactlyInAnyOrderElementsOf(
            module.packages().stream().filter(it -> !it.contains(".internal")).toList());
  }
}
