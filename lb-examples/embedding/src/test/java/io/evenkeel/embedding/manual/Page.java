package io.evenkeel.embedding.manual;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The README or a page under docs/, named from the repository's root. */
record Page(String name, String text) {
  static final Path ROOT = Path.of("../..");

  private static final Pattern FENCED =
      Pattern.compile("(?ms)^[ \\t]*(```+|~~~+) *(\\S*)[^\\n]*\\n(.*?)^[ \\t]*\\1");

  /** A fenced block. Its line is that of its first line of text. */
  record Sample(Page page, int line, String language, String text) {
    /** Whether it is a whole Java file, which a reader can copy as it is. */
    boolean isComplete() {
      return language.equals("java") && (text.startsWith("import ") || text.startsWith("package "));
    }

    @Override
    public String toString() {
      return page + ":" + line;
    }
  }

  static List<Page> all() throws IOException {
    List<Page> pages = new ArrayList<>(List.of(read("README.md")));
    try (Stream<Path> files = Files.list(ROOT.resolve("docs"))) {
      for (Path file : files.filter(it -> it.toString().endsWith(".md")).sorted().toList()) {
        pages.add(read("docs/" + file.getFileName()));
      }
    }
    return pages;
  }

  static Page read(String name) throws IOException {
    return new Page(name, Files.readString(ROOT.resolve(name)).replace("\r\n", "\n"));
  }

  List<Sample> samples() {
    return FENCED
        .matcher(text)
        .results()
        .map(it -> new Sample(this, lineAt(it.start(3)), it.group(2), it.group(3)))
        .toList();
  }

  /** The package of the page's samples, so that they can use each other. */
  String packageName() {
    return "manual." + name.replaceAll("\\W", "_");
  }

  String prose() {
    return FENCED.matcher(text).replaceAll("");
  }

  int lineAt(int offset) {
    return 1 + (int) text.chars().limit(offset).filter(it -> it == '\n').count();
  }

  @Override
  public String toString() {
    return name;
  }
}
