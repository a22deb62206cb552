package io.evenkeel.embedding.manual;

import static java.util.stream.Collectors.joining;

import io.micrometer.observation.transport.Kind;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.SimpleJavaFileObject;

/**
 * A page's Java samples as one class, with every line where it is on the page, so that the
 * compiler's messages point there.
 *
 * <p>A sample with imports of its own is left to {@link CompleteSource}. One that begins with an
 * annotation, a Javadoc comment or a type is a member of the class. Any other is the body of a
 * method. The library's exported packages and a few common ones are imported. Whatever else the
 * samples take for granted, the page declares in an HTML comment that begins with {@code java:}, as
 * imports and members.
 */
final class PageSource extends SimpleJavaFileObject {
  private static final String COMMON_IMPORTS =
      "import java.io.*; import java.net.*; import java.time.*; import java.util.*;"
          + "import java.util.concurrent.*; import java.util.stream.*;"
          + "import io.netty.bootstrap.*; import io.netty.channel.*;"
          + "import io.netty.handler.codec.http.*;";
  private static final Pattern EXPORT = Pattern.compile("exports ([\\w.]+);");
  private static final Pattern GIVEN = Pattern.compile("(?s)<!-- java:(.*?)-->");
  private static final Pattern IMPORT = Pattern.compile("\\bimport [\\w.* ]+;");

  private static final Pattern MEMBER =
      Pattern.compile("\\s*(@|/\\*\\*|((public|final) )*(class|record|interface|enum) )");

  private final Page page;

  private final String[] lines;

  PageSource(Page page) throws IOException {
    super(URI.create("page:/" + page.name()), Kind.SOURCE);
    this.page = page;
    lines = new String[page.lineAt(page.text().length()) + 1];
    Arrays.fill(lines, "");
    StringBuilder imports = new StringBuilder(COMMON_IMPORTS + libraryImports());

    for (Matcher given = GIVEN.matcher(page.text()); given.find(); ) {
      String code = given.group(1);
      IMPORT.matcher(code).results().forEach(it -> imports.append(it.group()));

      place(page.lineAt(given.start()), IMPORT.matcher(code).replaceAll(""));
    }

    page.samples().stream()
        .filter(it -> it.language().equals("java") && !it.isComplete())
        .forEach(this::place);
    lines[0] =
        "package %s; %s public class %s { %s"
            .formatted(page.packageName(), imports, simpleName(), lines[0]);
    lines[lines.length - 1] += "}";
  }

  private static String libraryImports() throws IOException {
    String modules =
        Files.readString(Page.ROOT.resolve("lb-core/src/main/java/module-info.java"))
            + Files.readString(Page.ROOT.resolve("lb-netty/src/main/java/module-info.java"));
    return EXPORT
        .matcher(modules)
        .results()
        .map(it -> "import " + it.group(1) + ".*;")
        .collect(joining());
  }

  private void place(Page.Sample sample) {
    if (MEMBER.matcher(sample.text()).lookingAt()) {
      place(sample.line(), sample.text());
    } else {
      place(
          sample.line() - 1,
          "void line%d() throws Exception {\n%s}".formatted(sample.line(), sample.text()));
    }
  }

  private void place(int firstLine, String code) {
    List<String> placed = code.lines().toList();
    for (int index = 0; index < placed.size(); index++) {
      lines[firstLine - 1 + index] += placed.get(index);
    }
  }

  private String simpleName() {
    return page.name().replaceAll("\\W", "_");
  }

  String className() {
    return page.packageName() + "." + simpleName();
  }

  @Override
  public boolean isNameCompatible(String simpleName, Kind kind) {
    return simpleName.equals(simpleName());
  }

  @Override
  public String getName() {
    return page.name();
  }

  @Override
  public CharSequence getCharContent(boolean ignoreEncodingErrors) {
    return String.join("\n", lines);
  }
}
