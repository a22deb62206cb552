package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Wire.chunk;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.ok;
import static io.evenkeel.netty.testing.Wire.request;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.aayushatharva.brotli4j.decoder.BrotliInputStream;
import com.github.luben.zstd.ZstdInputStream;
import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.filter.Compression;
import io.evenkeel.netty.http.filter.Filters;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.compression.BrotliDecoder;
import io.netty.handler.codec.compression.JdkZlibDecoder;
import io.netty.handler.codec.compression.ZlibWrapper;
import io.netty.handler.codec.compression.ZstdDecoder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompressionTest extends FeatureTest {
  private static final String TEXT = "some text, ".repeat(500);
  private static final String HTML = "Content-Type: text/html; charset=utf-8";
  private static final String GZIP = "Accept-Encoding: gzip";

  private Wire compressing(String... responseHeaders) {
    origin.answering(any -> ok(TEXT, responseHeaders));
    return start(Compression.builder().build());
  }

  private static String decode(Message response) throws IOException {
    InputStream raw = new ByteArrayInputStream(response.body.getBytes(ISO_8859_1));
    try (InputStream in =
        switch (String.valueOf(response.get("content-encoding"))) {
          case "gzip" -> new GZIPInputStream(raw);
          case "br" -> new BrotliInputStream(raw);
          case "zstd" -> new ZstdInputStream(raw);
          default -> raw;
        }) {
      return new String(in.readAllBytes(), ISO_8859_1);
    }
  }

  @Test
  void theClientsWeightsChooseTheCoding() throws IOException {
    Wire client = compressing(HTML, "Vary: Cookie");
    String table =
        """
        gzip                        | gzip
        GZIP;Q=0.5, deflate         | gzip
        gzip, zstd, br              | br
        gzip;q=0.8, zstd;q=0.9      | zstd
        *                           | br
        *;q=0.1, br;q=0, zstd;q=0   | gzip
        gzip;q=0                    | null
        gzip;q=0.5, identity        | null
        gzip;q=nonsense             | null
        deflate                     | null
        """;
    for (String row : table.lines().toList()) {
      String[] cells = row.split("\\|", -1);
      Message response = client.ask("GET /", "Accept-Encoding: " + cells[0].strip());
      assertThat(String.valueOf(response.get("content-encoding")))
          .as(row)
          .isEqualTo(cells[1].strip());
      assertThat(decode(response)).isEqualTo(TEXT);
      assertThat(response.get("vary")).isEqualTo("Cookie, Accept-Encoding");
    }
  }

  @Test
  void theTagBecomesWeak() {
    Wire client = compressing(HTML, "ETag: \"1\"");
    Message response = client.ask("GET /", GZIP);
    assertThat(response.get("etag")).isEqualTo("W/\"1\"");
    assertThat(response.body.length()).isLessThan(TEXT.length() / 10);
    assertThat(client.ask("GET /").get("etag")).isEqualTo("\"1\"");
  }

  @Test
  void someResponsesAreLeftAlone() {
    List<String> responses =
        List.of(
            ok(TEXT, HTML, "Content-Encoding: custom"),
            ok(TEXT, HTML, "Cache-Control: public, no-transform"),
            ok(TEXT, "Content-Type: image/png"),
            ok(TEXT, "Content-Type: text/event-stream"),
            ok(TEXT),
            ok(TEXT.substring(0, 99), HTML),
            ok(TEXT, HTML, "Content-Range: bytes 0-5499/9999").replace("200 OK", "206 Partial"));
    origin.answering(asked -> responses.get(Integer.parseInt(asked.target().substring(1))));
    Wire client = start(Compression.builder().build());
    for (int index = 0; index < responses.size(); index++) {
      assertThat(client.ask("GET /" + index, GZIP).body).as("%d", index).startsWith("some text");
    }
  }

  @Test
  void itComesAfterOtherChangesWhereverItIsListed() throws IOException {
    origin.answering(any -> ok(TEXT, HTML));
    Filter append =
        exchange ->
            exchange.readResponseBody(
                9999, any -> true, (head, body) -> body.setText(body.text() + "!"));
    assertThat(decode(start(append, Compression.builder().build()).ask("GET /", GZIP)))
        .isEqualTo(TEXT + "!");
  }

  @Test
  void aFiltersResponseIsCompressedToo() throws IOException {
    Message response =
        start(Compression.builder().build(), Filters.respond(200, "application/problem+json", TEXT))
            .ask("GET /", GZIP);
    assertThat(response.get("content-encoding")).isEqualTo("gzip");
    assertThat(decode(response)).isEqualTo(TEXT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "br", "zstd"})
  void noEventWaitsForTheNext(String coding) throws IOException {
    Wire client = start(Compression.builder().types(List.of("text/event-stream")).build());
    client.send(request("GET /", "Accept-Encoding: " + coding));
    Wire far = origin.accept();
    far.readHead();
    far.send(
        head("HTTP/1.1 200 OK", "Content-Type: text/event-stream", CHUNKED) + chunk("data: 1\n\n"));
    assertThat(client.readHead().get("content-encoding")).isEqualTo(coding);
    String first = client.read(Integer.parseInt(client.line(), 16));
    EmbeddedChannel decoder =
        new EmbeddedChannel(
            switch (coding) {
              case "gzip" -> new JdkZlibDecoder(ZlibWrapper.GZIP, 0);
              case "br" -> new BrotliDecoder();
              default -> new ZstdDecoder();
            });
    decoder.writeInbound(Unpooled.copiedBuffer(first, ISO_8859_1));
    assertThat(((ByteBuf) decoder.inboundMessages().peek()).toString(UTF_8))
        .isEqualTo("data: 1\n\n");
    decoder.finishAndReleaseAll();
  }
}
