package io.evenkeel.netty.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.internal.access.AccessRecord;
import io.evenkeel.netty.internal.access.Recorder;
import io.evenkeel.netty.internal.message.ProxyError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The words come from internal names, but users' alerts depend on them. */
class FailureWordsTest {
  @Test
  void theWordsAreThoseThatTheManualLists() throws IOException {
    String page = Files.readString(Path.of("../docs/observability.md"));
    String table = page.substring(page.indexOf("| Cause | `failure` |")).split("\\R\\R", 2)[0];
    List<String> listed =
        Pattern.compile("`(\\w+)`")
            .matcher(table)
            .results()
            .skip(1)
            .map(word -> word.group(1))
            .toList();

    List<String> given = new ArrayList<>(List.of(Recorder.CANCELLED, Recorder.IDLE_TIMEOUT));
    for (ProxyError error : ProxyError.values()) {
      AccessRecord record =
          new AccessRecord("http", access -> given.add(access.failure().orElseThrow()));
      record.failed(error);
      record.end();
    }

    assertThat(given).containsExactlyInAnyOrderElementsOf(listed);
  }
}
