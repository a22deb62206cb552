package io.evenkeel.gateway.config;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * Fills in {@code ${env:NAME}} and {@code ${file:PATH}}, and keeps their values out of messages.
 */
final class Variables {
  private static final Pattern REFERENCE =
      Pattern.compile("\\$\\$\\{|\\$\\{(env|file):([^}]*)(}?)");

  /** A message that shares so many characters in a row with a value is taken to quote it. */
  private static final int QUOTED_RUN = 6;

  private Variables() {}

  /** The result is never looked at again, so a value cannot name a further variable. */
  static Value.Scalar fill(Place place, String written) {
    List<String> values = new ArrayList<>();
    StringBuilder text = new StringBuilder();
    Matcher reference = REFERENCE.matcher(written);
    while (reference.find() && text.length() <= ConfigFile.LARGEST) {
      String value = "${";
      if (reference.group(1) != null) {
        value = place.source().attempt(() -> valueOf(reference, place)).orElse("");
        values.add(value);
      }
      reference.appendReplacement(text, Matcher.quoteReplacement(value));
    }
    return new Value.Scalar(
        place, reference.appendTail(text).toString(), written, List.copyOf(values));
  }

  private static String valueOf(Matcher reference, Place place) {
    String name = reference.group(2).strip();
    if (name.isEmpty() || reference.group(3).isEmpty()) {
      throw place.error("write ${env:NAME} or ${file:PATH}, or $${ for those two characters");
    }
    if (reference.group(1).equals("env")) {
      return Optional.ofNullable(System.getenv(name))
          .orElseThrow(() -> place.error("the environment has no variable " + Place.quoted(name)));
    }
    Path file = new Value.Scalar(place, name).path();
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw place.error(file + " is not a regular file");
    }
    try {
      // An editor, or echo, ends the file with a line break that nobody means as part of a secret.
      return StringUtils.stripEnd(ConfigFile.text(file), "\r\n");
    } catch (ConfigException unreadable) {
      throw place.error(String.valueOf(unreadable.getMessage()));
    }
  }

  /** Libraries quote what they refuse, at times in part or in another case. */
  static String conceal(String message, List<String> values) {
    BitSet hidden = new BitSet();
    for (String value : values) {
      String secret = value.strip();
      int run = Math.min(QUOTED_RUN, secret.length());
      Set<String> runs = new HashSet<>();
      for (int at = 0; run > 0 && at + run <= secret.length(); at++) {
        runs.add(secret.substring(at, at + run).toLowerCase(Locale.ROOT));
      }
      for (int at = 0; run > 0 && at + run <= message.length(); at++) {
        boolean partOfAWord =
            run < QUOTED_RUN && (isInWord(message, at - 1) || isInWord(message, at + run));
        if (!partOfAWord
            && runs.contains(message.substring(at, at + run).toLowerCase(Locale.ROOT))) {
          hidden.set(at, at + run);
        }
      }
    }
    StringBuilder shown = new StringBuilder();
    for (int at = 0; at < message.length(); at = Math.max(at + 1, hidden.nextClearBit(at))) {
      shown.append(hidden.get(at) ? "***" : message.substring(at, at + 1));
    }
    return shown.toString();
  }

  private static boolean isInWord(String text, int at) {
    return at >= 0 && at < text.length() && Character.isLetterOrDigit(text.charAt(at));
  }
}
