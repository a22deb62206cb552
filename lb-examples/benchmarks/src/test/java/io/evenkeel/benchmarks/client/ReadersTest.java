package io.evenkeel.benchmarks.client;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class ReadersTest {
  private static final String RESPONSE = "HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello";

  private static ByteBuffer bytes(String text) {
    return ByteBuffer.wrap(text.getBytes(US_ASCII));
  }

  @Test
  void aResponseEndsWithItsLastByteWhereverItIsSplit() {
    HttpReader reader = new HttpReader(5);
    for (int split = 1; split < RESPONSE.length(); split++) {
      assertThat(reader.read(bytes(RESPONSE.substring(0, split)))).isFalse();
      assertThat(reader.read(bytes(RESPONSE.substring(split)))).isTrue();
    }
  }

  @Test
  void anotherStatusOrALongerBodyIsAFailure() {
    assertThatThrownBy(() -> new HttpReader(5).read(bytes(RESPONSE.replace("200", "503"))))
        .hasMessage("a request was answered with HTTP/1.1 503");
    assertThatThrownBy(() -> new HttpReader(4).read(bytes(RESPONSE)))
        .hasMessage("a body had more than 4 bytes");
  }

  @Test
  void anEchoMustBeTheWholeMessageAndNoMore() {
    byte[] message = "abc".getBytes(US_ASCII);
    EchoReader reader = new EchoReader(message);
    assertThat(reader.read(bytes("ab"))).isFalse();
    assertThat(reader.read(bytes("c"))).isTrue();
    for (String wrong : new String[] {"abd", "abca"}) {
      assertThatThrownBy(() -> new EchoReader(message).read(bytes(wrong)))
          .hasMessage("an echo differed from its message");
    }
  }
}
