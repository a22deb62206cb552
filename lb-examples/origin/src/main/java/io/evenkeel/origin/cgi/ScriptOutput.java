package io.evenkeel.origin.cgi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.evenkeel.origin.http.Content;
import io.evenkeel.origin.http.Field;
import io.evenkeel.origin.http.Fields;
import io.evenkeel.origin.http.Refusal;
import io.evenkeel.origin.http.Response;
import io.evenkeel.origin.http.Target;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a script printed: a document, a redirect for the client, or one for the server. */
public final class ScriptOutput {
  private static final int MAX_HEAD = 64 * 1024;
  private static final Pattern STATUS = Pattern.compile("(?s)([2-5][0-9][0-9])(?: (.*))?");
  private static final List<String> CGI_FIELDS = List.of("Content-Type", "Location", "Status");

  /** The connection and its framing are the server's business. */
  private static final Set<String> NOT_PASSED_ON =
      Set.of(
          "status",
          "connection",
          "content-length",
          "date",
          "keep-alive",
          "trailer",
          "transfer-encoding",
          "upgrade");

  private final Fields fields;
  private final ByteBuffer content;

  private ScriptOutput(Fields fields, ByteBuffer content) {
    this.fields = fields;
    this.content = content;
  }

  static ScriptOutput parse(byte[] output) throws Refusal {
    String start = new String(output, 0, Math.min(output.length, MAX_HEAD), ISO_8859_1);
    List<Field> lines = new ArrayList<>();
    int from = 0;
    for (int end = start.indexOf('\n'); end >= 0; end = start.indexOf('\n', from)) {
      String line = start.substring(from, start.startsWith("\r", end - 1) ? end - 1 : end);
      from = end + 1;
      if (line.isEmpty()) {
        return checked(new Fields(lines), ByteBuffer.wrap(output, from, output.length - from));
      }
      try {
        Field field = Field.parse(line);
        if (!field.value().isEmpty()) { // an empty one counts as not sent (RFC 3875 6.3)
          lines.add(field);
        }
      } catch (Refusal malformed) {
        throw broken("has a malformed header line");
      }
    }
    throw broken(
        output.length > MAX_HEAD ? "has a header of over 64 KiB" : "has no complete header");
  }

  private static ScriptOutput checked(Fields fields, ByteBuffer content) throws Refusal {
    int most = CGI_FIELDS.stream().mapToInt(name -> fields.values(name).size()).max().orElse(0);
    if (most != 1) {
      throw broken("needs Content-Type, Location or Status, and none of them twice");
    }
    return new ScriptOutput(fields, content);
  }

  /** What to serve instead, if the script printed a Location with a path, and nothing else. */
  public @Nullable Target localRedirect() throws Refusal {
    Field first = fields.all().get(0);
    boolean alone = fields.all().size() == 1 && !content.hasRemaining();
    if (!alone
        || !first.is("Location")
        || !first.value().startsWith("/")
        || first.value().startsWith("//")) {
      return null;
    }
    try {
      return Target.parse(first.value());
    } catch (Refusal malformed) {
      throw broken("redirects to a path that cannot be served");
    }
  }

  public Response response(boolean toHead) throws Refusal {
    String usual = fields.values("Location").isEmpty() ? "200 OK" : "302 Found";
    Matcher status = STATUS.matcher(fields.values("Status").stream().findFirst().orElse(usual));
    if (!status.matches()) {
      throw broken("has a malformed Status");
    }
    int code = Integer.parseInt(status.group(1));
    Response response =
        new Response(
            code,
            Objects.requireNonNullElse(status.group(2), ""),
            fields.all().stream()
                .filter(field -> !NOT_PASSED_ON.contains(field.lowerCaseName()))
                .toList(),
            toHead && !content.hasRemaining()
                ? new Content.Omitted()
                : new Content.InMemory(code == 205 ? ByteBuffer.allocate(0) : content));
    String length = Integer.toString(content.remaining());
    if (!toHead
        && response.mayHaveContent()
        && !fields.values("Content-Length").stream().allMatch(length::equals)) {
      throw broken("is not as long as its Content-Length");
    }
    return response;
  }

  private static Refusal broken(String how) {
    return new Refusal(500, "The script's output " + how + ".");
  }
}
