package io.evenkeel.origin;

import static io.evenkeel.origin.Client.request;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.evenkeel.origin.Client.Answer;
import io.evenkeel.origin.site.Site;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilesTest {
  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;
  private Path root;

  @BeforeEach
  void serve() throws IOException {
    root = folder.resolve("www");
    write("page.txt", "a page");
    write("docs/deep/note.txt", "a note");
    // Its name begins with the root's, which a comparison of strings would let through.
    write("../www-private/secret.txt", "secret");
    rig.serve(Site.files(root));
  }

  private Path write(String name, String content) throws IOException {
    Path file = root.resolve(name).normalize();
    Files.createDirectories(file.getParent());
    return Files.writeString(file, content, ISO_8859_1);
  }

  private void link(String name, String target) throws IOException {
    Files.createSymbolicLink(root.resolve(name), Path.of(target));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 3 * 1024 * 1024 + 1})
  void aFileArrivesByteForByte(int size) throws IOException {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    Files.write(root.resolve("docs/a b"), bytes);
    Answer answer = rig.ask("GET /docs/a%20b?ignored");
    assertThat(answer.status()).isEqualTo(200);
    assertThat(answer.body().getBytes(ISO_8859_1)).isEqualTo(bytes);
  }

  @ParameterizedTest
  @CsvSource({
    "a.html, text/html; charset=utf-8",
    "a.min.JS, text/javascript; charset=utf-8",
    "a.json, application/json",
    "a.jpg, image/jpeg",
    "a.svg, image/svg+xml",
    "a.unheard-of, application/octet-stream",
    "html, application/octet-stream"
  })
  void theNameGivesTheContentType(String name, String type) throws IOException {
    write(name, "x");
    assertThat(rig.ask("GET /" + name).field("Content-Type")).isEqualTo(type);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/page.txt", "/missing", "/docs", "/docs/"})
  void headHasTheFieldsOfGetAndNoContent(String target) throws IOException {
    Client client = rig.connect();
    Answer head = client.ask("HEAD " + target);
    Answer get = client.ask("GET " + target);
    assertThat(head.fields().remove("Date")).matches("\\w{3}, \\d\\d \\w{3} \\d{4} [\\d:]{8} GMT");
    get.fields().remove("Date");
    assertThat(head).isEqualTo(new Answer(get.status(), get.fields(), ""));
  }

  @Test
  void aFolderGivesHomeThenIndexAndIsNeverListed() throws IOException {
    for (String path : new String[] {"", "docs/"}) {
      assertThat(rig.ask("GET /" + path).status()).isEqualTo(403);
      write(path + "index.html", "index");
      assertThat(rig.ask("GET /" + path).body()).isEqualTo("index");
      write(path + "home.html", "home");
      assertThat(rig.ask("GET /" + path).body()).isEqualTo("home");
    }
  }

  @Test
  void aFolderWithoutItsSlashRedirectsWithinTheSite() throws IOException {
    write("a b/index.html", "index");
    Answer answer = rig.ask("GET //a%20b?q=1");
    assertThat(answer.status()).isEqualTo(301);
    assertThat(answer.field("Location")).isEqualTo("/a%20b/?q=1");
  }

  @ParameterizedTest
  @CsvSource({
    "GET /missing, 404",
    "GET /missing/page.txt, 404",
    "GET /page.txt/, 404",
    "GET /page.txt/more, 404",
    "POST /page.txt, 501",
    "DELETE /page.txt, 501",
    "get /page.txt, 501",
    "OPTIONS *, 501",
    "GET /docs/../page.txt, 200",
    "GET /./docs//deep/note.txt, 200",
    "GET /../www-private/secret.txt, 403",
    "GET /../www/page.txt, 403",
    "GET /docs/../../www-private/secret.txt, 403",
    "GET /%2e%2E/www-private/secret.txt, 403",
    "GET /..%2fwww-private%2fsecret.txt, 403",
    "GET /..\\www-private\\secret.txt, 403",
    "GET http://origin.test/../www-private/secret.txt, 403",
    "GET /%252e%252e/www-private/secret.txt, 404",
    "GET /%c0%ae%c0%ae/www-private/secret.txt, 400",
    "GET ../www-private/secret.txt, 400",
    "GET /page.txt%00.html, 400",
    "GET /page%2, 400"
  })
  void eachRequestGetsItsStatus(String line, int status) throws IOException {
    assertThat(rig.ask(line).status()).isEqualTo(status);
  }

  @Test
  void anAbsolutePathOrAnOverlongNameIsNotFound() throws IOException {
    assertThat(rig.ask("GET /" + folder.resolve("www-private/secret.txt")).status()).isEqualTo(404);
    assertThat(rig.ask("GET /" + "n".repeat(5000)).status()).isEqualTo(404);
  }

  @Test
  void linksWithinTheRootAreFollowed() throws IOException {
    link("shortcut", "docs/deep");
    link("docs/index.html", root.resolve("page.txt").toString());
    assertThat(rig.ask("GET /shortcut/note.txt").body()).isEqualTo("a note");
    assertThat(rig.ask("GET /docs/").body()).isEqualTo("a page");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "file",
        "chain",
        "out/secret.txt",
        "out/missing",
        "up/www/page.txt",
        "docs/",
        "broken",
        "loop"
      })
  void noLinkLeavesTheRootOrTellsWhatIsBeyond(String path) throws IOException {
    link("file", "../www-private/secret.txt");
    link("chain", "file");
    link("out", folder.resolve("www-private").toString());
    link("up", "..");
    link("docs/index.html", "../../www-private/secret.txt");
    link("broken", "../www-private/missing");
    link("loop", "loop");
    Answer answer = rig.ask("GET /" + path);
    assertThat(answer.status()).isEqualTo(403);
    assertThat(answer.body()).isEqualTo("A link leads to nothing inside the root.\n");
  }

  @Test
  void theRootMayItselfBeALink() throws IOException {
    rig.serve(Site.files(Files.createSymbolicLink(folder.resolve("current"), root)));
    assertThat(rig.ask("GET /docs/deep/note.txt").body()).isEqualTo("a note");
  }

  @Test
  void aNamedPipeIsForbiddenRatherThanWaitedFor() throws Exception {
    assertThat(new ProcessBuilder("mkfifo", root.resolve("pipe").toString()).start().waitFor())
        .isZero();
    assertThat(rig.ask("GET /pipe").status()).isEqualTo(403);
  }

  @ParameterizedTest
  @ValueSource(strings = {"page.txt", "docs/deep/note.txt"})
  void anUnreadableFileIsForbidden(String name) throws IOException {
    Path file = Files.setPosixFilePermissions(root.resolve(name), Set.of());
    assumeFalse(Files.isReadable(file), "the superuser may read anything");
    assertThat(rig.ask("GET /" + name).status()).isEqualTo(403);
  }

  @Test
  void aFileThatShrinksOnItsWayEndsTheConnection() throws IOException {
    Rig.writeHuge(root.resolve("huge"));
    Client client = rig.connect().send(request("GET /huge"));
    assertThat(client.head().field("Content-Length")).isEqualTo(Long.toString(Rig.HUGE));
    write("huge", "");
    assertThat(client.input.transferTo(OutputStream.nullOutputStream())).isLessThan(Rig.HUGE);
  }
}
