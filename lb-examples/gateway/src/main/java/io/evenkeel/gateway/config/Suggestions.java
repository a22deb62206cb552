package io.evenkeel.gateway.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Says what a mistyped word was probably meant to be. */
final class Suggestions {
  private static final int MOST_LISTED = 30;

  private Suggestions() {}

  static String unknown(String what, String word, Collection<String> known) {
    String typed = StringUtils.left(word, 100).toLowerCase(Locale.ROOT);
    // One slip in three letters is still the same word, and so is a swap of two.
    LevenshteinDistance distance = new LevenshteinDistance(Math.max(2, typed.length() / 3));
    String message = "unknown " + what + " " + Place.quoted(word);
    String choices =
        known.size() > MOST_LISTED
            ? ""
            : " (known: " + String.join(", ", new TreeSet<>(known)) + ")";
    if (known.isEmpty()) {
      return message + "; none is defined";
    }
    ToIntFunction<String> slips = each -> distance.apply(typed, StringUtils.left(each, 100));
    return known.stream()
            .filter(each -> slips.applyAsInt(each) >= 0)
            .sorted()
            .min(Comparator.comparingInt(slips))
            .map(nearest -> message + "; did you mean '" + nearest + "'?")
            .orElse(message)
        + choices;
  }
}
