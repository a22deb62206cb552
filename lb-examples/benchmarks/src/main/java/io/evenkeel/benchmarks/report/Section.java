package io.evenkeel.benchmarks.report;

import io.evenkeel.benchmarks.machine.BenchmarkException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The text of a page between {@code <!-- begin NAME -->} and {@code <!-- end NAME -->}. */
public record Section(Path page, String name) {
  private record Split(String before, String content, String after) {}

  public String read() throws IOException {
    return split().content().strip();
  }

  public void rewrite(String content) throws IOException {
    Split old = split();
    Files.writeString(page, old.before() + "\n\n" + content.strip() + "\n\n" + old.after());
  }

  private Split split() throws IOException {
    if (!Files.isRegularFile(page)) {
      throw new BenchmarkException(
          "No page at " + page + ". Run from the project's root, or name the folder with --docs.");
    }
    String text = Files.readString(page);
    String begin = "<!-- begin " + name + " -->";
    String end = "<!-- end " + name + " -->";
    int from = text.indexOf(begin) + begin.length();
    int to = text.indexOf(end, from);
    if (!text.contains(begin) || to < 0) {
      throw new BenchmarkException("%s lacks %s followed by %s.".formatted(page, begin, end));
    }
    return new Split(text.substring(0, from), text.substring(from, to), text.substring(to));
  }
}
