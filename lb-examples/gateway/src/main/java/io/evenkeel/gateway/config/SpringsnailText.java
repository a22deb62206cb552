package io.evenkeel.gateway.config;

/**
 * Makes either springsnail form a well-formed XML document, with every line where it was. The
 * original form has no root element, and remarks that may hold any character.
 */
final class SpringsnailText {
  static final String ROOT = "springsnail";

  private final Source file;
  private final String text;
  private final StringBuilder xml = new StringBuilder("<" + ROOT + ">");
  private int at;

  /** The end tag of the element that the last tag opened, if it did and the line has not ended. */
  private String awaitedEndTag = "";

  private SpringsnailText(Source file, String text) {
    this.file = file;
    this.text = text.replace("\r\n", "\n").replace('\r', '\n');
  }

  static String toXml(Source file, String text) {
    return new SpringsnailText(file, text).convert();
  }

  private String convert() {
    while (at < text.length()) {
      if (text.startsWith("<!--", at)) {
        blankTo(endOf("-->", "this comment is never closed"));
      } else if (text.startsWith("<?", at)) {
        blankTo(endOf("?>", "this declaration is never closed"));
      } else if (text.startsWith("<![CDATA[", at)) {
        copyTo(endOf("]]>", "this CDATA section is never closed"));
      } else if (text.startsWith("<!", at)) {
        throw error("a DOCTYPE or entity declaration is not allowed");
      } else if (text.charAt(at) == '<') {
        copyTag();
      } else if (text.startsWith("//", at) || text.charAt(at) == '#') {
        blankTo(endOfRemark());
      } else {
        awaitedEndTag = text.charAt(at) == '\n' ? "" : awaitedEndTag;
        copyTo(at + 1);
      }
    }
    return xml.append("</" + ROOT + ">").toString();
  }

  private void copyTag() {
    int end = endOf(">", "this tag is never closed");
    // A second < would also make the search for its end tag quadratic.
    if (text.lastIndexOf('<', end - 1) != at) {
      throw error("this tag is never closed");
    }
    awaitedEndTag = text.startsWith("</", at) ? "" : "</" + text.substring(at + 1, end);
    copyTo(end);
  }

  /** A remark runs to the end of its line, unless it stands inside an element that ends there. */
  private int endOfRemark() {
    int end = at;
    while (end < text.length()
        && text.charAt(end) != '\n'
        && (awaitedEndTag.isEmpty() || !text.startsWith(awaitedEndTag, end))) {
      end++;
    }
    return end;
  }

  private int endOf(String closer, String complaint) {
    int found = text.indexOf(closer, at);
    if (found < 0) {
      throw error(complaint);
    }
    return found + closer.length();
  }

  private void copyTo(int end) {
    xml.append(text, at, end);
    at = end;
  }

  private void blankTo(int end) {
    for (; at < end; at++) {
      if (text.charAt(at) == '\n') {
        xml.append('\n');
      }
    }
  }

  private ConfigException error(String cause) {
    return file.at((int) text.substring(0, at + 1).lines().count()).error(cause);
  }
}
