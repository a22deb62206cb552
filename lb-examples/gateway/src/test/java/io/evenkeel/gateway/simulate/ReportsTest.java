package io.evenkeel.gateway.simulate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

class ReportsTest {
  private static final String MARKUP = "<b>\"a\", & 100%s</b>";
  private static final List<Row> ROWS =
      List.of(new Row(MARKUP, "</text>", 1, 10, 100, 0.5, 1.25, 3, 0.25, 4));

  private static List<Element> chartElements(String tag) throws Exception {
    Document chart =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new ByteArrayInputStream(Chart.svg(ROWS).getBytes(UTF_8)));
    NodeList found = chart.getElementsByTagName(tag);
    return IntStream.range(0, found.getLength()).mapToObj(it -> (Element) found.item(it)).toList();
  }

  @Test
  void namesStayTextInTheChart() throws Exception {
    assertThat(chartElements("text"))
        .extracting(Element::getTextContent)
        .contains(MARKUP, "</text>");
  }

  @Test
  void aMarkSitsOverItsValueOnTheAxis() throws Exception {
    List<String> ticks =
        chartElements("text").stream()
            .filter(it -> it.getTextContent().matches("1|10|100"))
            .map(it -> it.getAttribute("x"))
            .toList();
    assertThat(ticks).hasSize(3).doesNotHaveDuplicates();
    assertThat(chartElements("circle"))
        .extracting(it -> it.getAttribute("cx"))
        .endsWith(ticks.get(2), ticks.get(1), ticks.get(0));
  }

  @Test
  void namesStayOneCellInTheCsv() {
    assertThat(Tables.csv(ROWS).lines())
        .last()
        .isEqualTo("\"<b>\"\"a\"\", & 100%s</b>\",</text>,1.0,10.0,100.0,0.50,1.25,3,0.25,4.00");
  }

  @Test
  void theLargePlanCountsConnectionsWithAndWithoutSubsets() {
    assertThat(Plans.large(1, 16, 112))
        .extracting(Row::connections)
        .containsExactly(112.0, 100.0, 20.0);
  }
}
