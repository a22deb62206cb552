package io.evenkeel.netty.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.util.NetUtil;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The grammar of RFC 9110 and 9112, written apart from the code that it judges. */
public final class HttpGrammar {
  private static final String TOKEN = "[-!#$%&'*+.^_`|~0-9A-Za-z]++";
  private static final Pattern FIELD = Pattern.compile(TOKEN + ":[\t -~\\x80-\\xff]*+");
  private static final Pattern LINE = Pattern.compile(TOKEN + " /[!-~\\x80-\\xff]*+|OPTIONS \\*");
  private static final Pattern HOST =
      Pattern.compile("(?:(\\[[^]]++])|(?:[-\\w.~!$&'()*+;=]|%\\p{XDigit}{2})++)(?::[0-9]*+)?");

  private HttpGrammar() {}

  /** Fails unless the head is well-formed, has one framing, and says nothing of the last hop. */
  public static void assertForwardable(HttpRequest head) {
    HttpHeaders fields = head.headers();
    assertThat(head.method() + " " + head.uri()).matches(LINE);
    fields.forEach(field -> assertThat(field.getKey() + ":" + field.getValue()).matches(FIELD));
    assertThat(fields.getAll("host")).hasSizeLessThan(2).allMatch(HttpGrammar::isHost);
    assertThat(fields.getAll("content-length") + " " + fields.getAll("transfer-encoding"))
        .matches("\\[[0-9]*] \\[]|\\[] \\[chunked]");
    assertThat(fields.getAll("te")).allMatch("trailers"::equalsIgnoreCase);
    assertThat(List.of("connection", "keep-alive", "proxy-connection")).noneMatch(fields::contains);
  }

  private static boolean isHost(String text) {
    Matcher host = HOST.matcher(text);
    return text.isEmpty()
        || (host.matches() && (host.group(1) == null || NetUtil.isValidIpV6Address(host.group(1))));
  }
}
