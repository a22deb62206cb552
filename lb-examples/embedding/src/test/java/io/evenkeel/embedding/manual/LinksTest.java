package io.evenkeel.embedding.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class LinksTest {
  private static final Pattern LOCAL_LINK =
      Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");

  @Test
  void everyLinkLeadsToAFileAndAHeading() throws IOException {
    for (Page page : Page.all()) {
      for (Matcher link = LOCAL_LINK.matcher(page.prose()); link.find(); ) {
        Path from = Path.of(page.name());
        Path target = link.group(1).isEmpty() ? from : from.resolveSibling(link.group(1));
        assertThat(Page.ROOT.resolve(target)).as("a link in %s", page).exists();
        if (link.group(2) != null) {
          assertThat(anchors(Page.read(target.toString())))
              .as("a link from %s to %s", page, target)
              .contains(link.group(2));
        }
      }
    }
  }

  private static List<String> anchors(Page page) {
    return HEADING
        .matcher(page.prose())
        .results()
        .map(
            it -> it.group(1).toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  @Test
  void theReadmeListsEveryPage() throws IOException {
    String readme = Page.read("README.md").text();
    assertThat(Page.all().stream().skip(1)).allMatch(page -> readme.contains("](" + page + ") |"));
  }
}
