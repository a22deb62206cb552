package io.evenkeel.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@link KeptNamesTest} holds the list of meters to what a running gateway exports. */
class MonitoringFilesTest {
  private static final Pattern METER =
      Pattern.compile("(evenkeel_\\w+?)(?:_bucket)?\\b(?:\\{(\\w+)=~?\\\\?\"([\\w|]+))?");

  @ParameterizedTest
  @ValueSource(strings = {"dashboard.json", "alerts.yaml"})
  void everyMeterAndLabelValueThatTheyNameExists(String file) throws IOException {
    Map<String, String> exported =
        Files.readAllLines(Path.of("src/test/resources/compatibility/meters.txt")).stream()
            .collect(Collectors.toMap(line -> line.split(" ", -1)[0], line -> line));

    assertThat(METER.matcher(Files.readString(Path.of("monitoring", file))).results())
        .isNotEmpty()
        .allSatisfy(
            named -> {
              assertThat(exported).containsKey(named.group(1));
              if (named.group(2) != null) {
                assertThat(exported.get(named.group(1)).split("[ =,]", -1))
                    .contains(named.group(2))
                    .contains(named.group(3).split("\\|", -1));
              }
            });
  }
}
