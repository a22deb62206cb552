package io.evenkeel.benchmarks.report;

import java.util.ArrayList;
import java.util.List;

/** Groups of horizontal bars on one linear scale from zero, as SVG. */
public final class BarChart {
  /** A bar, with its name before it and its label after it. Bars of one name share a colour. */
  public record Bar(String name, double length, String label) {}

  private record Group(String title, List<Bar> bars) {}

  private static final List<String> COLOURS =
      List.of("#0072b2", "#009e73", "#e69f00", "#d55e00", "#cc79a7", "#56b4e9");
  private static final int WIDTH = 720;
  private static final int MARGIN = 16;
  private static final int BARS_START = 150;
  private static final int LONGEST_BAR = 460;
  private static final int LINE = 18;

  private final String title;
  private final List<Group> groups = new ArrayList<>();

  public BarChart(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  public void add(String groupTitle, List<Bar> bars) {
    groups.add(new Group(groupTitle, List.copyOf(bars)));
  }

  public String toSvg() {
    List<Bar> all = groups.stream().flatMap(group -> group.bars().stream()).toList();
    List<String> names = all.stream().map(Bar::name).distinct().toList();
    double longest = all.stream().mapToDouble(Bar::length).max().orElse(0);
    int y = MARGIN + LINE;
    StringBuilder body = new StringBuilder(text(MARGIN, y, " font-size=\"15\"", title));
    for (Group group : groups) {
      y += LINE + LINE / 2;
      body.append(text(MARGIN, y, " font-weight=\"bold\"", group.title()));
      for (Bar bar : group.bars()) {
        y += LINE;
        long width = Math.round(LONGEST_BAR * bar.length() / longest);
        String colour = COLOURS.get(names.indexOf(bar.name()) % COLOURS.size());
        body.append(text(BARS_START - 8, y, " text-anchor=\"end\"", bar.name()))
            .append(
                "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"14\" fill=\"%s\"/>\n"
                    .formatted(BARS_START, y - 11, width, colour))
            .append(text(BARS_START + width + 6, y, "", bar.label()));
      }
    }
    return """
        <svg xmlns="http://www.w3.org/2000/svg" width="%s" height="%s" font-family="sans-serif" font-size="12">
        <rect width="100%%" height="100%%" fill="white"/>
        %s</svg>
        """
        .formatted(WIDTH, y + MARGIN, body);
  }

  private static String text(long x, int y, String attributes, String content) {
    String escaped = content.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    return "<text x=\"%s\" y=\"%s\"%s>%s</text>\n".formatted(x, y, attributes, escaped);
  }
}
