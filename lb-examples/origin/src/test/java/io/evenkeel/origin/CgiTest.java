package io.evenkeel.origin;

import static io.evenkeel.origin.Client.request;
import static io.evenkeel.origin.Waits.eventually;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import io.evenkeel.origin.Client.Answer;
import io.evenkeel.origin.cgi.Cgi;
import io.evenkeel.origin.site.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(OS.LINUX)
class CgiTest {
  private static final String HEAD = "Content-Type: text/plain\n\n";
  private static final String PRINT_HEAD = "printf '" + HEAD + "'\n";
  private static final int MOST_BYTES = 300_000;
  private static final Cgi LIMITS = new Cgi(ofSeconds(25), MOST_BYTES);

  /** Notes its own id, a child's and an orphan's. */
  private static final String START_A_FAMILY =
      "echo $$ > ids; sleep 60 & echo $! >> ids; (sleep 60 & echo $! >> ids)\n";

  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;
  private Path root;
  private Path scripts;

  @BeforeEach
  void serve() throws IOException {
    root = folder.toRealPath().resolve("www");
    scripts = Files.createDirectories(root.resolve("cgi-bin"));
    rig.serve(Site.filesAndScripts(root, LIMITS));
  }

  private static Path executable(Path file, String text) throws IOException {
    Files.writeString(file, text);
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  private Path script(String commands) throws IOException {
    return executable(scripts.resolve("run"), "#!/bin/sh\n" + commands + "\n");
  }

  private void assertTheFamilyEnds() throws IOException {
    List<String> ids = Files.readAllLines(scripts.resolve("ids"));
    assertThat(ids).hasSize(3);
    eventually(() -> assertThat(ids).noneMatch(CgiTest::isRunning));
  }

  /** A dead orphan stays listed where the first process reaps none, as in many containers. */
  private static boolean isRunning(String id) {
    try {
      return !Files.readString(Path.of("/proc", id, "stat")).contains(") Z ");
    } catch (IOException gone) {
      return false;
    }
  }

  @ParameterizedTest
  @CsvSource({"2&3, 5", "a=-7&b=3, -4", "999999999999999&999999999999999, 1999999999999998"})
  void theSampleAdds(String form, String sum) throws IOException {
    rig.serve(Site.filesAndScripts(Path.of("www"), LIMITS));
    Client client = rig.connect();
    assertThat(client.ask("GET /cgi-bin/add?" + form).body()).isEqualTo(sum + "\n");
    assertThat(client.post("/cgi-bin/add", form).body()).isEqualTo(sum + "\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "2", "2&3&4", "two&3", "1.5&1", "1&1234567890123456"})
  void theSampleRefusesAnythingButTwoWholeNumbers(String form) throws IOException {
    rig.serve(Site.filesAndScripts(Path.of("www"), LIMITS));
    assertThat(rig.ask("GET /cgi-bin/add?" + form).status()).isEqualTo(400);
  }

  @Test
  void unlessAskedForAScriptIsNeitherRunNorShown() throws IOException {
    script("touch ran\n" + PRINT_HEAD);
    Files.createSymbolicLink(root.resolve("alias"), scripts);
    rig.serve(Site.files(root));
    for (String path : List.of("/cgi-bin/run", "//%63gi-bin/./run", "/alias/run")) {
      assertThat(rig.ask("GET " + path).status()).as(path).isEqualTo(403);
    }
    assertThat(scripts.resolve("ran")).doesNotExist();
  }

  @Test
  void onlyExecutablesThatReallyAreUnderCgiBinRun() throws IOException {
    String text = "#!/bin/sh\n" + PRINT_HEAD;
    Files.writeString(scripts.resolve("plain"), text);
    Files.createSymbolicLink(scripts.resolve("in"), executable(root.resolve("upload"), text));
    Files.createSymbolicLink(scripts.resolve("out"), executable(folder.resolve("other"), text));
    for (String name : List.of("plain", "in", "out", "")) {
      assertThat(rig.ask("GET /cgi-bin/" + name).status()).as(name).isEqualTo(403);
    }
    assertThat(rig.ask("GET /cgi-bin/missing").status()).isEqualTo(404);
    assertThat(rig.ask("GET /cgi-bin/../upload").body()).isEqualTo(text);
  }

  @Test
  void theEnvironmentHoldsTheRequestAndNothingElse() throws IOException {
    script(PRINT_HEAD + "tr '\\0' '\\n' < /proc/$$/environ");
    String head =
        request(
            "POST /cgi-bin/run/a%20b/c?x=%31",
            "Content-Type: text/csv",
            "Content-Length: 2",
            "Accept: a",
            "Accept: b",
            "Proxy: proxy.test",
            "pRoXy: proxy.test",
            "Authorization: Basic c2FtcGxl",
            "X-User: vouched",
            "X_User: forged");
    assertThat(rig.connect().send(head + "hi").answer().body().lines())
        .containsExactlyInAnyOrder(
            "CONTENT_LENGTH=2",
            "CONTENT_TYPE=text/csv",
            "GATEWAY_INTERFACE=CGI/1.1",
            "HTTP_ACCEPT=a, b",
            "HTTP_HOST=origin.test",
            "HTTP_X_USER=vouched",
            "PATH=/usr/local/bin:/usr/bin:/bin",
            "PATH_INFO=/a b/c",
            "PATH_TRANSLATED=" + root + "/a b/c",
            "QUERY_STRING=x=%31",
            "REMOTE_ADDR=127.0.0.1",
            "REMOTE_HOST=127.0.0.1",
            "REQUEST_METHOD=POST",
            "SCRIPT_NAME=/cgi-bin/run",
            "SERVER_NAME=origin.test",
            "SERVER_PORT=" + rig.address.getPort(),
            "SERVER_PROTOCOL=HTTP/1.1",
            "SERVER_SOFTWARE=evenkeel-origin/unpackaged");
  }

  @Test
  void noShellSeesTheNameOrTheQuery() throws IOException {
    Files.move(script(PRINT_HEAD + "echo \"$# $QUERY_STRING\""), scripts.resolve("a;b $c"));
    assertThat(rig.ask("GET /cgi-bin/a;b%20$c?-x+$(true);`true`").body())
        .isEqualTo("0 -x+$(true);`true`\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "#!\n", "#! \n"})
  void aFileThatNamesNoInterpreterIsNotHandedToAShell(String start) throws IOException {
    executable(scripts.resolve("run"), start + "touch ran\n" + PRINT_HEAD);
    assertThat(rig.ask("GET /cgi-bin/run").body()).isEqualTo("The script has no #! line.\n");
    assertThat(scripts.resolve("ran")).doesNotExist();
  }

  static List<Arguments> unrunnable() {
    return List.of(
        argumentSet("Windows line ends", "#!/bin/sh\r\necho\r\n", "CR LF"),
        argumentSet("the same, through env", "#!/usr/bin/env sh\r\necho\r\n", "CR LF"),
        argumentSet("a byte-order mark", "\uFEFF#!/bin/sh\necho\n", "byte-order mark"),
        argumentSet("no such interpreter", "#!/usr/bin/env no-such-one\n", "interpreter"));
  }

  @ParameterizedTest
  @MethodSource("unrunnable")
  void aScriptThatCannotRunAsItWasSavedGets500WithTheCause(String text, String cause)
      throws IOException {
    executable(scripts.resolve("run"), text);
    expect500Naming(cause);
  }

  @Test
  void emptyAndDotSegmentsAreGoneFromPathInfo() throws IOException {
    script(PRINT_HEAD + "echo $PATH_INFO");
    assertThat(rig.ask("GET /cgi-bin/run//a/./b/../c/").body()).isEqualTo("/a/c/\n");
  }

  @Test
  void contentIsTheScriptsInputWhetherOrNotItReads() throws IOException {
    String content = "0123456789".repeat(20_000);
    script(PRINT_HEAD + "[ \"$QUERY_STRING\" ] || cat");
    Client client = rig.connect();
    assertThat(client.post("/cgi-bin/run", content).body()).isEqualTo(content);
    assertThat(client.post("/cgi-bin/run?ignore", content).status()).isEqualTo(200);
    assertThat(client.ask("GET /cgi-bin/run").body()).isEmpty();
  }

  @Test
  void aScriptSetsStatusAndFieldsButNotFraming() throws IOException {
    script(
        "printf 'Status: 201 Made\\r\\nX-Id: 7\\r\\nTransfer-Encoding: chunked\\r\\n\\r\\nmade'");
    Client client = rig.connect();
    assertThat(client.ask("HEAD /cgi-bin/run").field("Content-Length")).isEqualTo("4");
    Answer answer = client.ask("GET /cgi-bin/run");
    assertThat(answer.status()).isEqualTo(201);
    assertThat(answer.fields()).containsOnlyKeys("Date", "X-Id", "Content-Length", "Connection");
    assertThat(answer.body()).isEqualTo("made");
  }

  @Test
  void aLocationRedirectsTheClientOrTheServer() throws IOException {
    Files.writeString(root.resolve("page"), "a page");
    script("printf 'Location: %s\\n\\n' \"${QUERY_STRING:-$SCRIPT_NAME}\"");
    Answer away = rig.ask("GET /cgi-bin/run?http://other.test/");
    assertThat(away.status()).isEqualTo(302);
    assertThat(away.field("Location")).isEqualTo("http://other.test/");
    assertThat(rig.connect().post("/cgi-bin/run?/page", "x").body()).isEqualTo("a page");
    assertThat(rig.ask("GET /cgi-bin/run?/../page").body()).contains("cannot be served");
    assertThat(rig.ask("GET /cgi-bin/run").body()).contains("redirect too often");
  }

  @ParameterizedTest
  @CsvSource({
    "exit 1, printed nothing and exited with 1",
    "printf 'Status: 200\\n', no complete header",
    "printf 'Status: 200\\nA: %065536d\\n\\n' 0, header of over 64 KiB",
    "printf 'Hello\\n\\n', malformed header line",
    "printf 'Status: 200\\nA: b\\rC: d\\n\\n', malformed header line",
    "printf 'A: b\\n\\n', needs Content-Type",
    "printf 'Status: 99\\n\\n', malformed Status",
    "printf 'Status: 200\\nContent-Length: 9\\n\\nhalf', not as long",
    "printf 'Status: 200\\n\\nhalf'; kill -9 $$, was killed"
  })
  void brokenOutputGets500WithTheCause(String commands, String cause) throws IOException {
    script(commands);
    expect500Naming(cause);
  }

  @Test
  void theOutputLimitIsExact() throws IOException {
    script(PRINT_HEAD + "head -c \"$QUERY_STRING\" /dev/zero");
    int room = MOST_BYTES - HEAD.length();
    assertThat(rig.ask("GET /cgi-bin/run?" + room).body()).hasSize(room);
    assertThat(rig.ask("GET /cgi-bin/run?" + (room + 1)).status()).isEqualTo(500);
  }

  @Test
  void aScriptThatPrintsTooMuchIsKilledWithAllThatItStarted() throws IOException {
    script(START_A_FAMILY + PRINT_HEAD + "head -c 1000000 /dev/zero; wait");
    assertThat(rig.ask("GET /cgi-bin/run").body()).contains("printed over 300000 bytes");
    assertTheFamilyEnds();
  }

  @Test
  void aScriptThatRunsTooLongIsKilledWithAllThatItStarted() throws IOException {
    rig.serve(Site.filesAndScripts(root, new Cgi(ofSeconds(1), MOST_BYTES)));
    script(START_A_FAMILY + PRINT_HEAD + "wait");
    assertThat(rig.ask("GET /cgi-bin/run").status()).isEqualTo(504);
    assertTheFamilyEnds();
  }

  @Test
  void aScriptThatEndsLeavesNothingRunning() throws IOException {
    script(START_A_FAMILY + PRINT_HEAD + "echo done");
    assertThat(rig.ask("GET /cgi-bin/run").body()).isEqualTo("done\n");
    assertTheFamilyEnds();
  }

  @Test
  void aChildThatPrintsOnAfterTheScriptDoesNotEscapeTheLimits() throws IOException {
    rig.serve(Site.filesAndScripts(root, new Cgi(ofSeconds(25), 8 << 20)));
    script(PRINT_HEAD + "(head -c 200000000 /dev/zero && touch finished) &\nsleep 0.002");
    Client client = rig.connect();
    for (int i = 0; i < 3; i++) {
      // Either, by how much the child had printed when the script ended.
      assertThat(client.ask("GET /cgi-bin/run").status()).isIn(200, 500);
    }
    assertThat(scripts.resolve("finished")).doesNotExist();
  }

  @Test
  void closingTheServerKillsItsScripts() throws IOException {
    script(START_A_FAMILY + "touch started; wait");
    rig.connect().send(request("GET /cgi-bin/run"));
    eventually(() -> assertThat(scripts.resolve("started")).exists());
    rig.server.close();
    assertTheFamilyEnds();
  }

  @Test
  void aFieldWithoutAValueCountsAsAbsent() throws IOException {
    script("printf 'Status:\\nLocation: \\nContent-Type: text/plain\\n\\nhi'");

    Answer answer = rig.ask("GET /cgi-bin/run");

    assertThat(answer.status()).isEqualTo(200);
    assertThat(answer.fields()).doesNotContainKey("Location");
  }

  @Test
  void a205HasNoContent() throws IOException {
    script("printf 'Status: 205\\n\\nhi'");

    assertThat(rig.ask("GET /cgi-bin/run").field("Content-Length")).isEqualTo("0");
  }

  @Test
  void anAbsoluteTargetOverridesHost() throws IOException {
    script(PRINT_HEAD + "echo $SERVER_NAME $HTTP_HOST");

    assertThat(rig.ask("GET http://other.test:81/cgi-bin/run").body())
        .isEqualTo("other.test other.test:81\n");
  }

  private void expect500Naming(String cause) throws IOException {
    Answer answer = rig.ask("GET /cgi-bin/run");
    assertThat(answer.status()).isEqualTo(500);
    assertThat(answer.body()).contains(cause);
  }
}
