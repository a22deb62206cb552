package io.evenkeel.gateway.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.TreeSet;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Says what a mistyped word was probably meant to be. */
final class Suggestions {
  private static final int MOST_LISTED = 30;

  private Suggestions() {}

  static String unknown(String what, String word, Collection<String> known) {
    String typed = StringUtils.left(word, 100).toLowerCase(Locale.ROOT);
    LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
    String message = "unknown " + what + " " + Place.quoted(word);
    String choices =
        known.size() < 2 || known.size() > MOST_LISTED
            ? ""
            : " (known: " + String.join(", ", new TreeSet<>(known)) + ")";
    return known.stream()
        .sorted()
        .min(Comparator.comparing(each -> distance.apply(typed, StringUtils.left(each, 100))))
        .map(nearest -> message + "; did you mean '" + nearest + "'?" + choices)
        .orElse(message + "; none is defined");
  }
}
