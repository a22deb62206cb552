package io.evenkeel.gateway.simulate;

import java.util.Locale;
import org.apache.commons.text.StringEscapeUtils;

/** Writes shapes as SVG. Whatever is given as text stays text. */
final class Svg {
  private final StringBuilder shapes = new StringBuilder();

  void text(long x, long y, String anchor, String colour, String text) {
    add(
        "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\" fill=\"%s\">%s</text>",
        x, y, anchor, colour, StringEscapeUtils.escapeXml10(text));
  }

  void heading(long x, long y, String text) {
    add(
        "<text x=\"%d\" y=\"%d\" font-size=\"14\" font-weight=\"bold\">%s</text>",
        x, y, StringEscapeUtils.escapeXml10(text));
  }

  void line(long x1, long y1, long x2, long y2, String colour) {
    add("<line x1=\"%d\" y1=\"%d\" x2=\"%d\" y2=\"%d\" stroke=\"%s\"/>", x1, y1, x2, y2, colour);
  }

  void dot(long x, long y, int radius, String colour) {
    add("<circle cx=\"%d\" cy=\"%d\" r=\"%d\" fill=\"%s\"/>", x, y, radius, colour);
  }

  /** On white, so that it can be read on a dark page too. */
  String document(int width, int height) {
    return String.format(
        Locale.ROOT,
        """
        <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d" \
        font-family="sans-serif" font-size="12">
        <rect width="%1$d" height="%2$d" fill="white"/>
        %3$s</svg>
        """,
        width,
        height,
        shapes);
  }

  @SuppressWarnings("AnnotateFormatMethod") // the annotation is not among our dependencies
  private void add(String element, Object... values) {
    shapes.append(String.format(Locale.ROOT, element, values)).append('\n');
  }
}
