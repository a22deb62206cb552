package io.evenkeel.gateway.config;

import java.util.BitSet;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a list of HTTP statuses such as {@code [200, 300-308, 4xx]}. */
final class Statuses {
  private static final Pattern RANGE = Pattern.compile("([1-5][0-9]{2})(?: ?- ?([1-5][0-9]{2}))?");

  private Statuses() {}

  static IntPredicate of(Value list) {
    BitSet statuses = new BitSet();
    for (Value item : list.list()) {
      Matcher range = RANGE.matcher(item.text().replaceFirst("(?i)^([1-5])xx$", "$100-$199"));
      int first = range.matches() ? Integer.parseInt(range.group(1)) : -1;
      int last = first < 0 || range.group(2) == null ? first : Integer.parseInt(range.group(2));
      if (first < 0 || last < first) {
        throw item.error(
            Place.quoted(item.text()) + " is not a status such as 200, 200-204 or 2xx");
      }
      statuses.set(first, last + 1);
    }
    if (statuses.isEmpty()) {
      throw list.error("the list of statuses is empty");
    }
    return statuses::get;
  }
}
