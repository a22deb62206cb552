package io.evenkeel.origin.site;

import static org.assertj.core.api.Assertions.assertThatIOException;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RootTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"page, page", "docs/page, docs/page", "docs/page, docs"})
  void aLinkSwappedInAfterTheLookUpIsNotFollowed(String name, String swapped) throws Exception {
    Path inside = folder.resolve("www");
    Path outside = folder.resolve("private");
    for (Path file : List.of(inside.resolve(name), outside.resolve(name))) {
      Files.createDirectories(file.getParent());
      Files.createFile(file);
    }
    Root root = new Root(inside);
    Root.Entry found = root.find(List.of(name.split("/", -1)));
    root.open(found).close();

    Files.move(inside.resolve(swapped), folder.resolve("aside"));
    Files.createSymbolicLink(inside.resolve(swapped), outside.resolve(swapped));
    assertThatIOException().isThrownBy(() -> root.open(found));
  }
}
