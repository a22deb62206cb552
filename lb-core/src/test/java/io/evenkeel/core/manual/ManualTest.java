package io.evenkeel.core.manual;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ManualTest {
  private static final Path PAGE = Path.of("../docs/testing-strategies.md");
  private static final Path SOURCES = Path.of("src/test/java/io/evenkeel/core/manual");
  private static final Pattern SAMPLE = Pattern.compile("```java\\R(.*?)```", Pattern.DOTALL);

  private static String withoutIndents(String code) {
    return code.lines().map(String::strip).collect(joining("\n"));
  }

  @Test
  void everySampleOnThePageIsCompiledSource() throws IOException {
    List<String> samples =
        SAMPLE.matcher(Files.readString(PAGE)).results().map(it -> it.group(1)).toList();
    List<String> names =
        List.of("FirstWithRoom", "FirstWithRoomTest", "SoonestDone", "SoonestDoneTest");
    assertThat(samples).hasSameSizeAs(names);
    for (int index = 0; index < names.size(); index++) {
      String source = Files.readString(SOURCES.resolve(names.get(index) + ".java"));
      assertThat(withoutIndents(source)).contains(withoutIndents(samples.get(index)));
    }
  }
}
