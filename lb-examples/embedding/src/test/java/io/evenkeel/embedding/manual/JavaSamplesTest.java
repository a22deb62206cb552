package io.evenkeel.embedding.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static org.junit.platform.commons.support.AnnotationSupport.findAnnotatedMethods;
import static org.junit.platform.commons.support.HierarchyTraversalMode.TOP_DOWN;
import static org.junit.platform.commons.support.ReflectionSupport.invokeMethod;

import java.io.IOException;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Compiles the manual's Java, and runs the tests among it. {@link PageSource} has the rules. */
class JavaSamplesTest {
  @TempDir Path classes;
  private URLClassLoader loader;

  @BeforeEach
  void openTheLoader() throws IOException {
    loader = new URLClassLoader(new URL[] {classes.toUri().toURL()});
  }

  @AfterEach
  void closeTheLoader() throws IOException {
    loader.close();
  }

  /** What the compiler says, which is nothing if all is well. */
  private String compile(List<? extends JavaFileObject> sources) {
    StringWriter messages = new StringWriter();
    List<String> options =
        List.of("-proc:none", "-Xlint:deprecation,unchecked", "-d", classes.toString());
    ToolProvider.getSystemJavaCompiler()
        .getTask(messages, null, null, options, null, sources)
        .call();
    return messages.toString();
  }

  @TestFactory
  List<DynamicTest> everySampleCompilesAndThoseThatAreTestsPass() throws Exception {
    Map<String, JavaFileObject> sources = new LinkedHashMap<>();
    for (Page page : Page.all()) {
      PageSource fragments = new PageSource(page);
      sources.put(fragments.className(), fragments);
      page.samples().stream()
          .filter(Page.Sample::isComplete)
          .map(CompleteSource::new)
          .forEach(source -> sources.put(source.className(), source));
    }
    assertThat(compile(List.copyOf(sources.values()))).isEmpty();

    List<DynamicTest> tests = new ArrayList<>();
    for (String name : sources.keySet()) {
      Class<?> type = loader.loadClass(name);
      for (Method test : findAnnotatedMethods(type, Test.class, TOP_DOWN)) {
        tests.add(dynamicTest(test.getName(), () -> run(test)));
      }
      for (Method factory : findAnnotatedMethods(type, TestFactory.class, TOP_DOWN)) {
        ((Stream<?>) run(factory)).map(DynamicTest.class::cast).forEach(tests::add);
      }
    }
    assertThat(tests).isNotEmpty();
    return tests;
  }

  private static Object run(Method method) throws ReflectiveOperationException {
    return invokeMethod(method, method.getDeclaringClass().getConstructor().newInstance());
  }

  @Test
  void eachPagesFirstJavaSampleHasItsImports() throws IOException {
    assertThat(
            Page.all().stream()
                .skip(1)
                .flatMap(
                    page ->
                        page.samples().stream()
                            .filter(it -> it.language().equals("java"))
                            .limit(1)))
        .allMatch(Page.Sample::isComplete);
  }

  @Test
  void aStaleSampleIsReportedWithItsPageAndLine() throws IOException {
    String text =
        """
        # A page
        <!-- java: UpstreamPool pool; -->
        ```java
        pool.close();
        pool.demolish();
        ```
        """;
    assertThat(compile(List.of(new PageSource(new Page("docs/stale.md", text)))))
        .startsWith("docs/stale.md:5: ")
        .containsOnlyOnce("docs/stale.md")
        .contains("demolish");
  }
}
