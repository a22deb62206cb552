package io.evenkeel.core.internal;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;

class TextTest {
  @Test
  void longTextIsCutBetweenCharacters() {
    String longest = Character.toString(0x1F600).repeat(200);
    assertThat(Text.printable(longest)).isEqualTo(longest);
    assertThat(Text.printable(longest + "x")).isEqualTo(longest + "...");
  }

  @Test
  void whatCouldBreakOrReorderALineIsEscaped() {
    String text = "a\r" + Character.toString(0x2028) + Character.toString(0x202e);
    assertThat(Text.quoted(text)).isEqualTo("'a\\u000d\\u2028\\u202e'");
  }

  @Test
  void aDurationIsInSecondsIfTheyAreWhole() {
    assertThat(Text.of(ofMinutes(2))).isEqualTo("120s");
    assertThat(Text.of(ofMillis(1500))).isEqualTo("1500ms");
  }

  @Test
  void aFailureWithoutAMessageGoesByItsType() {
    assertThat(Text.of(new CompletionException(new IOException()))).isEqualTo("IOException");
  }
}
