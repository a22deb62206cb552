package io.evenkeel.embedding.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import io.evenkeel.gateway.config.ConfigFile;
import io.evenkeel.netty.testing.Pki;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.PropertiesPropertySourceLoader;
import org.springframework.boot.env.PropertySourceLoader;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.io.ByteArrayResource;
import org.xml.sax.InputSource;

/**
 * Gives each of the manual's other samples to what would read it, going by its fence's language.
 */
class OtherSamplesTest {
  private static final Pattern VERSION = Pattern.compile("<version>(.*?)</version>");
  private static final Pattern CODE = Pattern.compile("(?m)[;{]$|^(listeners|pools):|</\\w+>");

  @TempDir static Path folder;

  @BeforeAll
  static void issueTheCertificatesThatSamplesName() throws Exception {
    Pki pki = new Pki(folder);
    for (String name : List.of("api.test", "www.test", "gateway.test")) {
      pki.issue(name);
    }
  }

  static List<Page.Sample> samples() throws IOException {
    return Page.all().stream().flatMap(page -> page.samples().stream()).toList();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("samples")
  void everySampleLoads(Page.Sample sample) {
    assertThatCode(() -> load(sample)).as("%s", sample).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          yaml        | listners: []                 | unknown key 'listners'
          yaml        | evenkeel: {proxy: {prot: 1}} | evenkeel.proxy.prot
          springsnail | Listen 127.0.0.1:1           | no <logical_host>
          kotlin      | io.evenkeel:lb-core:0.0.0    | 0.0.0
          yml         | pools: {}                    | nothing checks
          ''          | pool.close();                | name its language
          """)
  void aWrongSampleFails(String language, String text, String cause) {
    Page page = new Page("wrong.md", "\n```%s\n%s\n```\n".formatted(language, text));
    assertThatThrownBy(() -> load(page.samples().get(0))).hasStackTraceContaining(cause);
  }

  private static void load(Page.Sample sample) throws Exception {
    String text = sample.text();
    switch (sample.language()) {
      case "yaml" -> {
        if (text.startsWith("evenkeel:")) {
          bindAsSpringDoes(text);
        } else {
          loadIntoTheGateway(sample, "gateway.yaml");
        }
      }
      case "properties" -> bindForSpringCloud(text);
      case "springsnail" -> loadIntoTheGateway(sample, "config.xml");
      case "xml" -> {
        DocumentBuilderFactory.newDefaultInstance()
            .newDocumentBuilder()
            .parse(new InputSource(new StringReader(text)));
        requireThisVersion(text);
      }
      case "kotlin" -> requireThisVersion(text);
      case "" ->
          assertThat(text)
              .as("this looks like code, so name its language")
              .doesNotContainPattern(CODE);
      case "java", "sh", "json", "text", "dockerfile", "ini" -> {} // JavaSamplesTest has the first
      default -> fail("nothing checks samples in " + sample.language());
    }
  }

  private static void loadIntoTheGateway(Page.Sample sample, String name) {
    String onThePagesLines = "\n".repeat(sample.line() - 1) + sample.text();
    ConfigFile.parse(folder.resolve(name).toString(), onThePagesLines);
  }

  private static void bindAsSpringDoes(String text) throws IOException, ClassNotFoundException {
    bind(new YamlPropertySourceLoader(), text, "io.evenkeel.spring");
  }

  private static void bindForSpringCloud(String text) throws IOException, ClassNotFoundException {
    bind(new PropertiesPropertySourceLoader(), text, "io.evenkeel.springcloud");
  }

  private static void bind(PropertySourceLoader loader, String text, String inPackage)
      throws IOException, ClassNotFoundException {
    new Binder(
            ConfigurationPropertySources.from(
                loader.load("sample", new ByteArrayResource(text.getBytes(UTF_8)))))
        .bind(
            "evenkeel",
            Bindable.of(Class.forName(inPackage + ".EvenkeelProperties")),
            new NoUnboundElementsBindHandler(BindHandler.DEFAULT))
        .get();
  }

  private static void requireThisVersion(String buildFile) throws IOException {
    if (buildFile.contains("io.evenkeel")) {
      String pom = Files.readString(Page.ROOT.resolve("pom.xml"));
      assertThat(buildFile)
          .contains(VERSION.matcher(pom).results().findFirst().orElseThrow().group(1));
    }
  }
}
