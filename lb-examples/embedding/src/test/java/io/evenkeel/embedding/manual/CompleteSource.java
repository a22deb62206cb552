package io.evenkeel.embedding.manual;

import io.micrometer.observation.transport.Kind;
import java.net.URI;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.SimpleJavaFileObject;

/** A sample with its own imports. It is given only a package, and keeps its lines on the page. */
final class CompleteSource extends SimpleJavaFileObject {
  private static final Pattern TYPE = Pattern.compile("(?m)^(?:public )?(?:class|record) (\\w+)");
  private static final Pattern PACKAGE = Pattern.compile("^package ([\\w.]+);");

  private final Page.Sample sample;

  CompleteSource(Page.Sample sample) {
    super(URI.create("page:/" + sample.page().name() + "/" + sample.line()), Kind.SOURCE);
    this.sample = sample;
  }

  String className() {
    Matcher own = PACKAGE.matcher(sample.text());
    String type = TYPE.matcher(sample.text()).results().findFirst().orElseThrow().group(1);
    return (own.find() ? own.group(1) : sample.page().packageName()) + "." + type;
  }

  @Override
  public boolean isNameCompatible(String simpleName, Kind kind) {
    return className().endsWith("." + simpleName);
  }

  @Override
  public String getName() {
    return sample.page().name();
  }

  @Override
  public CharSequence getCharContent(boolean ignoreEncodingErrors) {
    String declaration =
        sample.text().startsWith("package ") ? "" : "package " + sample.page().packageName() + ";";
    return declaration + "\n".repeat(sample.line() - 1) + sample.text();
  }
}
