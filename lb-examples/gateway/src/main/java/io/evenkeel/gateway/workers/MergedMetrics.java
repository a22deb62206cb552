package io.evenkeel.gateway.workers;

import io.evenkeel.gateway.admin.CompressedText;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The workers' Prometheus pages as one, in which each sample has a {@code worker} label. */
final class MergedMetrics {
  private static final Pattern HEADER = Pattern.compile("# (HELP|TYPE) (\\S+)");
  private static final Pattern SAMPLE = Pattern.compile("([a-zA-Z_:][\\w:]*)(\\{)?");

  /** The format wants a family's lines together, and each of its headers once. */
  private record Family(Map<String, String> headers, List<CompressedText> samples) {}

  private final Map<String, Family> families = new LinkedHashMap<>();

  private MergedMetrics() {}

  /** Takes the pages as {@linkplain CompressedText#encode() the workers send them}. */
  static CompressedText of(SortedMap<Integer, String> pagesByWorker) {
    MergedMetrics merged = new MergedMetrics();
    pagesByWorker.forEach((worker, page) -> merged.add(worker, CompressedText.decode(page)));
    List<CompressedText> parts = new ArrayList<>();
    for (Family family : merged.families.values()) {
      parts.add(CompressedText.of(out -> out.write(String.join("", family.headers().values()))));
      parts.addAll(family.samples());
    }
    return CompressedText.join(parts);
  }

  private void add(int worker, CompressedText page) {
    try (Reader reader = page.reader()) {
      Cursor cursor = new Cursor(reader);
      cursor.advance();
      while (!cursor.family.isEmpty()) {
        Family family =
            families.computeIfAbsent(
                cursor.family, absent -> new Family(new TreeMap<>(), new ArrayList<>()));
        family.samples().add(CompressedText.of(out -> copy(worker, cursor, family, out)));
      }
    } catch (IOException corrupt) {
      throw new UncheckedIOException(corrupt);
    }
  }

  /** Reads up to the next family's first line, and writes the samples with the worker's label. */
  private static void copy(int worker, Cursor cursor, Family family, Writer out)
      throws IOException {
    for (String name = cursor.family; cursor.family.equals(name); cursor.advance()) {
      if (cursor.line.startsWith("#")) {
        family.headers().putIfAbsent(cursor.header.group(1), cursor.line + "\n");
      } else {
        Matcher sample = cursor.sample;
        String rest = (sample.group(2) == null ? "}" : "") + cursor.line.substring(sample.end());
        String comma = rest.startsWith("}") ? "" : ",";
        out.write(sample.group(1) + "{worker=\"" + worker + "\"" + comma + rest + "\n");
      }
    }
  }

  /** Steps through the headers and samples of a page, which is too large to hold. */
  private static final class Cursor {
    final Matcher header = HEADER.matcher("");
    final Matcher sample = SAMPLE.matcher("");
    String line = "";

    /** The name of the line's family. Empty at the end of the page. */
    String family = "";

    private final BufferedReader lines;

    Cursor(Reader reader) {
      lines = new BufferedReader(reader);
    }

    void advance() throws IOException {
      for (String next; (next = lines.readLine()) != null; ) {
        line = next;
        if (header.reset(line).lookingAt()) {
          family = header.group(2);
          return;
        }
        if (sample.reset(line).lookingAt()) {
          String name = sample.group(1);
          family = name.startsWith(family + "_") ? family : name; // _bucket, _count and _sum
          return;
        }
      }
      family = "";
    }
  }
}
