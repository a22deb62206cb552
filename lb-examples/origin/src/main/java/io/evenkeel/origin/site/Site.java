package io.evenkeel.origin.site;

import io.evenkeel.origin.cgi.Cgi;
import io.evenkeel.origin.cgi.Script;
import io.evenkeel.origin.cgi.ScriptOutput;
import io.evenkeel.origin.http.Content;
import io.evenkeel.origin.http.Endpoints;
import io.evenkeel.origin.http.Field;
import io.evenkeel.origin.http.Handler;
import io.evenkeel.origin.http.Refusal;
import io.evenkeel.origin.http.Request;
import io.evenkeel.origin.http.Response;
import io.evenkeel.origin.http.Target;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Answers from a folder: with a file, or with what a script under {@code cgi-bin} prints. */
public final class Site implements Handler {
  private static final String SCRIPTS = "cgi-bin";
  private static final List<String> FOLDER_PAGES = List.of("home.html", "index.html");
  private static final int MAX_LOCAL_REDIRECTS = 5;

  private final Root root;
  private final @Nullable Cgi cgi;

  private Site(Path folder, @Nullable Cgi cgi) throws IOException {
    this.root = new Root(folder);
    this.cgi = cgi;
  }

  public static Site files(Path folder) throws IOException {
    return new Site(folder, null);
  }

  public static Site filesAndScripts(Path folder, Cgi cgi) throws IOException {
    return new Site(folder, cgi);
  }

  @Override
  public Response handle(Request request, Endpoints endpoints)
      throws Refusal, InterruptedException {
    try {
      return answer(request, endpoints, MAX_LOCAL_REDIRECTS);
    } catch (NoSuchFileException missing) {
      throw notFound();
    } catch (AccessDeniedException denied) {
      throw new Refusal(403, "The server may not read that.");
    } catch (IOException failure) {
      LoggerFactory.getLogger(Site.class).warn("Cannot answer: {}", failure.toString());
      throw new Refusal(500, "The file could not be opened or run.");
    }
  }

  private Response answer(Request request, Endpoints endpoints, int redirectsLeft)
      throws IOException, Refusal, InterruptedException {
    List<String> segments = request.target().segments();
    if (segments.isEmpty() || !segments.get(0).equals(SCRIPTS)) {
      return fetch(request);
    }
    if (cgi == null) {
      throw new Refusal(403, "CGI is off.");
    }
    Root.Entry file = root.find(segments);
    if (!file.attributes().isRegularFile()
        || !isAmongScripts(file)
        || !Files.isExecutable(file.path())) {
      throw new Refusal(403, "That is not an executable file under cgi-bin.");
    }
    ScriptOutput output =
        cgi.run(new Script(file.path(), file.rest(), root.path()), request, endpoints);
    Target redirect = output.localRedirect();
    if (redirect == null) {
      return output.response(request.isHead());
    }
    if (redirectsLeft == 0) {
      throw new Refusal(500, "The scripts redirect too often.");
    }
    return answer(request.redirectedTo(redirect), endpoints, redirectsLeft - 1);
  }

  private Response fetch(Request request) throws IOException, Refusal {
    if (!request.isHead() && !request.method().equals("GET")) {
      throw new Refusal(501, "Only GET and HEAD are implemented for files.");
    }
    Target target = request.target();
    Root.Entry entry = root.find(target.segments());
    if (!entry.attributes().isDirectory()) {
      if (target.folder() || !entry.rest().isEmpty()) {
        throw notFound();
      }
      return send(entry, target.segments().get(target.segments().size() - 1));
    }
    if (!target.folder()) {
      // Or the page's relative links would miss the folder.
      return new Response(
          301,
          List.of(new Field("Location", target.asFolder())),
          new Content.InMemory(ByteBuffer.allocate(0)));
    }
    for (String page : FOLDER_PAGES) {
      if (Files.exists(entry.path().resolve(page), LinkOption.NOFOLLOW_LINKS)) {
        return send(root.child(entry, page), page);
      }
    }
    throw new Refusal(403, "The folder has no home.html or index.html.");
  }

  private Response send(Root.Entry file, String name) throws IOException, Refusal {
    // Opening a pipe would block, and a script's source may hold secrets.
    if (!file.attributes().isRegularFile() || isAmongScripts(file)) {
      throw new Refusal(403, "That is not a file to be served.");
    }
    List<Field> fields =
        List.of(new Field("Content-Type", ContentTypes.of(name)), Response.NO_SNIFFING);
    FileChannel channel = root.open(file);
    try {
      // The open file's size, since the name may have been given to another meanwhile.
      return new Response(200, fields, new Content.InFile(channel, channel.size()));
    } catch (IOException failure) {
      channel.close();
      throw failure;
    }
  }

  /** By where the file really is, so that no link or other spelling gets round the rule. */
  private boolean isAmongScripts(Root.Entry file) throws IOException {
    Path scripts = root.path().resolve(SCRIPTS);
    return Files.isDirectory(scripts) && file.path().startsWith(scripts.toRealPath());
  }

  private static Refusal notFound() {
    return new Refusal(404, "There is no such file.");
  }
}
