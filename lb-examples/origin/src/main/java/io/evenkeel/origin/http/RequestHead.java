package io.evenkeel.origin.http;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a request's line and fields mean. Whatever two parsers could read differently is refused.
 */
record RequestHead(String method, Target target, boolean http10, String host, Fields fields) {
  static final long CHUNKED = -1;

  private static final Pattern LINE =
      Pattern.compile("(" + Field.TOKEN + ") ([^ ]+) HTTP/([0-9])\\.([0-9])");
  private static final Pattern ABSOLUTE_TARGET = Pattern.compile("(?is)https?://([^/?]+)/?(.*)");
  private static final Pattern AUTHORITY =
      Pattern.compile("(\\[[0-9A-Fa-f:.]+]|[-0-9A-Za-z._~%]+)(?::[0-9]*)?");
  private static final Pattern LENGTH = Pattern.compile("[0-9]{1,18}");

  static RequestHead parse(String line, Fields fields) throws Refusal {
    Matcher parts = LINE.matcher(line);
    if (!parts.matches()) {
      throw new Refusal(400, "The request line is malformed.");
    }
    if (!parts.group(3).equals("1")) {
      throw new Refusal(505, "Only HTTP/1 is spoken here.");
    }
    String method = parts.group(1);
    String target = parts.group(2);
    if (method.equals("CONNECT") || (method.equals("OPTIONS") && target.equals("*"))) {
      throw new Refusal(501, "The method is not implemented.");
    }
    boolean http10 = parts.group(4).equals("0");
    List<String> hosts = fields.values("Host");
    if (hosts.size() > 1 || (hosts.isEmpty() && !http10)) {
      throw new Refusal(400, "A request needs exactly one Host.");
    }
    String host = hosts.isEmpty() || hosts.get(0).isEmpty() ? "" : hostOf(hosts.get(0));
    Matcher absolute = ABSOLUTE_TARGET.matcher(target);
    if (!absolute.matches()) {
      return new RequestHead(method, Target.parse(target), http10, host, fields);
    }
    // The target's host overrides Host (RFC 9112 3.2.2), also for those who read the fields.
    String authority = absolute.group(1);
    host = hostOf(authority);
    List<Field> corrected = new ArrayList<>(fields.all());
    corrected.removeIf(field -> field.is("Host"));
    corrected.add(new Field("Host", authority));
    return new RequestHead(
        method, Target.parse("/" + absolute.group(2)), http10, host, new Fields(corrected));
  }

  /** The number of bytes that follow the head, or {@link #CHUNKED}. */
  long contentLength() throws Refusal {
    List<String> lengths = fields.values("Content-Length");
    List<String> codings = fields.members("Transfer-Encoding");
    if (!codings.isEmpty()) {
      if (http10 || !lengths.isEmpty() || codings.indexOf("chunked") != codings.size() - 1) {
        throw new Refusal(400, "The request's framing is ambiguous.");
      }
      if (codings.size() > 1) {
        throw new Refusal(501, "Only the chunked transfer coding is implemented.");
      }
      return CHUNKED;
    }
    if (lengths.isEmpty()) {
      return 0;
    }
    if (lengths.size() > 1 || !LENGTH.matcher(lengths.get(0)).matches()) {
      throw new Refusal(400, "Content-Length is not one number.");
    }
    return Long.parseLong(lengths.get(0));
  }

  boolean expectsContinue() {
    return !http10 && fields.members("Expect").contains("100-continue");
  }

  Request with(byte[] content) {
    return new Request(method, target, http10, host, fields, ByteBuffer.wrap(content));
  }

  private static String hostOf(String authority) throws Refusal {
    Matcher parts = AUTHORITY.matcher(authority);
    if (!parts.matches()) {
      throw new Refusal(400, "The host is malformed.");
    }
    return parts.group(1);
  }
}
