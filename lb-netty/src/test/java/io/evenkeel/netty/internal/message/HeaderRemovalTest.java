package io.evenkeel.netty.internal.message;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import org.junit.jupiter.api.Test;

/** Each removal by name walks a chain of Netty's table, which a head can make as long as itself. */
class HeaderRemovalTest {
  private int walks;
  private final HttpHeaders headers =
      new DefaultHttpHeaders() {
        @Override
        public HttpHeaders remove(CharSequence name) {
          walks++;
          return super.remove(name);
        }

        @Override
        public HttpHeaders remove(String name) {
          walks++;
          return super.remove(name);
        }
      };

  @Test
  void theWalksDoNotGrowWithWhatConnectionNames() {
    headers.add("A", "1");
    for (int index = 0; index < 1000; index++) {
      headers.add("Connection", "hop-" + index + ", Host").add("HOP-" + index, "x");
    }
    HopByHop.strip(headers.add("host", "h").add("a", "2"));
    assertThat(headers.entries()).hasToString("[A=1, host=h, a=2]");
    assertThat(walks).isLessThan(10);
  }

  @Test
  void theWalksDoNotGrowWithTheUnwantedHeaders() {
    for (int index = 0; index < 1000; index++) {
      headers.add("unwanted-" + index, "x");
    }
    Headers.removeIf(headers.add("b", "1").add("a", "2"), name -> name.length() > 1);
    assertThat(headers.entries()).hasToString("[b=1, a=2]");
    assertThat(walks).isLessThan(10);
  }
}
