package io.evenkeel.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class SpringsnailFileTest {
  private static final String HOSTS =
      """
      <logical_host>
        <name>127.0.0.1</name>
        <port>8001</port>
        <conns>2</conns>
      </logical_host>
      <logical_host> <name>localhost</name> <port>8002</port> <conns>5</conns> </logical_host>
      """;
  private static final String ORIGINAL = "Listen 127.0.0.1:8080\n\n" + HOSTS;
  private static final String WELL_FORMED =
      """
      <?xml version="1.0" encoding="UTF-8"?>
      <config xmlns="http://example.test/ns">
      <listen_ip>127.0.0.1</listen_ip> <!-- 监听 // -- -->
      <listen_port>8080</listen_port>
      %s</config>
      """
          .formatted(HOSTS);

  private Path file;

  @BeforeEach
  void nameTheFile(@TempDir Path folder) {
    file = folder.resolve("config.XML");
  }

  static Stream<String> spellings() {
    return Stream.of(
        ORIGINAL,
        WELL_FORMED,
        "\uFEFF" + ORIGINAL.replace("\n", "\r\n\r\n"),
        "\uFEFF\n" + WELL_FORMED.replace("\n", "\r\n"),
        ORIGINAL.replace("\n", " // 后端 <b> & </name>\n"),
        ORIGINAL.replace("8001<", " 8001 // the port <"),
        "# a remark\n" + ORIGINAL.replace("Listen ", "listen\t").replace("  ", "\u00A0"));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("spellings")
  void everySpellingIsATcpListenerWithWarmConnections(String text) throws IOException {
    assertThat(Checked.of(file, text).meaning().lines())
        .startsWith(
            "listener 127.0.0.1:8080 (tcp, to pool springsnail)",
            "pool springsnail (least-connections): 127.0.0.1:8001 with 2 warm connections,"
                + " localhost:8002 with 5 warm connections");
  }

  @Test
  void remarksMayBeInALegacyEncoding() throws IOException {
    String remarked = ORIGINAL.replace("</port>\n", "</port> //端口\n");
    assertThat(Checked.of(file, remarked, Charset.forName("GBK")).meaning())
        .isEqualTo(Checked.of(file, ORIGINAL).meaning());
  }

  @Test
  void aHostListedTwiceCountsTwice() throws IOException {
    assertThat(Checked.of(file, ORIGINAL + HOSTS).meaning())
        .contains("127.0.0.1:8001 weight 2 with 4 warm connections");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Listen 127.0.0.1:8080 | ``                | 1 | no 'Listen ADDRESS:PORT' line
          Listen 127.0.0.1:8080 | Listen 127.0.0.1  | 1 | the port is missing
          Listen                | Lissen            | 1 | expected 'Listen ADDRESS:PORT'
          <port>8001</port>     | ``                | 3 | <port> is missing
          <port>8001</port>     | <port>8001        | 5 | <port> is never closed
          <port>8001</port>     | <port>8001</pot>  | 5 | port
          8001                  | 80001             | 5 | from 1 to 65535
          <conns>2</conns>      | <con>2</con>      | 6 | did you mean 'conns'?
          <conns>2</conns>      | <conns>-2</conns> | 6 | from 0
          <conns>2</conns>      | <port>2</port>    | 6 | already set on line 5
          localhost             | &secret;          | 8 | secret
          """)
  void aWrongFileGetsOneMessageWithItsLine(String right, String wrong, int line, String cause)
      throws IOException {
    Checked.of(file, ORIGINAL.replace(right, wrong)).assertRefused(line, cause);
  }

  @Test
  void entitiesAndBombsAreRefused() throws IOException {
    Path secret = Files.writeString(file.resolveSibling("secret"), "localhost");
    String doctype = "<!DOCTYPE config [<!ENTITY x SYSTEM '" + secret.toUri() + "'>]>\n";
    Checked.of(file, doctype + ORIGINAL.replace("localhost", "&x;")).assertRefused(1, "DOCTYPE");
    Checked.of(file, "<a>".repeat(1_000_000)).assertRefused(1, "unknown tag 'a'");
  }

  @Test
  void aStrayEndTagHidesNoHost() throws IOException {
    Checked.of(file, ORIGINAL + "</springsnail>\n" + HOSTS).assertRefused(9, "closes nothing");
    assertThat(Checked.of(file, "<springsnail>" + ORIGINAL + "</springsnail>").meaning())
        .isEqualTo(Checked.of(file, ORIGINAL).meaning());
  }

  @Test
  void aTagInsideATagIsRefused() throws IOException {
    String tags = "</a".repeat(600_000);

    Checked.of(file, "<a" + tags + ">#" + tags).assertRefused(1, "this tag is never closed");
  }
}
