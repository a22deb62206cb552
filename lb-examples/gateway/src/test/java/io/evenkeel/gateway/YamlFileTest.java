package io.evenkeel.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class YamlFileTest {
  private static final String CLEAN =
      """
      listeners:
        - bind: 127.0.0.1:8080
          pool: app
      pools:
        app:
          upstreams: ["127.0.0.1:8001", {address: "[::1]:8002", weight: 3}]
          warm-connections: 2
          timeouts: {connect: 1.5s}
      """;

  private Path file;

  @BeforeEach
  void nameTheFile(@TempDir Path folder) {
    file = folder.resolve("gateway.yaml");
  }

  @Test
  void checkSaysWhatTheFileMeans() throws IOException {
    assertThat(Checked.of(file, CLEAN).meaning().lines())
        .containsExactly(
            "listener 127.0.0.1:8080 (http, to pool app)",
            "pool app (least-connections): 127.0.0.1:8001 with 2 warm connections,"
                + " [::1]:8002 weight 3 with 2 warm connections",
            "  timeouts: {connect: 1.5s}",
            "shutdown: serve on for 0 ms, then drain for at most 25000 ms");
  }

  @Test
  void theWayThatAFileIsSavedChangesNothing() throws IOException {
    String meaning = Checked.of(file, CLEAN).meaning();
    String remarked = CLEAN.replace("\n", " # 后端 Größe\n\n");
    for (String text :
        List.of(
            "\uFEFF" + CLEAN.replace("\n", "\r\n"),
            remarked,
            "# " + "😀".repeat(5000) + "\n#" + "😀".repeat(5000) + "\n" + CLEAN.strip(),
            "---\n" + CLEAN + "...\n---\n")) {
      assertThat(Checked.of(file, text).meaning()).isEqualTo(meaning);
    }
    for (String charset : List.of("UTF-16", "x-UTF-16LE-BOM", "GBK", "windows-1252")) {
      assertThat(Checked.of(file, remarked, Charset.forName(charset)).meaning()).isEqualTo(meaning);
    }
  }

  @Test
  void strategiesAreWrappedAsTheKeysSay() throws IOException {
    String text =
        CLEAN.replace("weight: 3", "priority: 1, zone: east")
            + "    balancer: consistent-hash\n    hash: {key: {cookie: id}, load-factor: 1.5}\n"
            + "    prefer-zone: east\n    subset: {size: 5, client-index: 2}\n";
    assertThat(Checked.of(file, text).meaning())
        .contains(
            "(consistent-hash bounded at 1.5 on a subset of 5 preferring zone east in priority tiers)");
    Checked.of(file, text.replace("pool: app", "pool: app\n    protocol: tcp"))
        .assertRefused(3, "tcp listener cannot see");
  }

  @Test
  void anchorsAndMergesAreWrittenOut() throws IOException {
    String text =
        CLEAN.replace("  app:", "  app: &app") + "  other: {<<: *app, balancer: round-robin}\n";
    assertThat(Checked.of(file, text).meaning())
        .contains("pool other (round-robin): 127.0.0.1:8001");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          pool: app           | pool: ap                        | 3 | unknown pool 'ap'; did you mean 'app'?
          pool: app           | protocol: udp                   | 3 | unknown protocol 'udp'
          pool: app           | protocol: http                  | 2 | needs a 'pool', 'routes', or both
          pool: app           | pool: app\\n    pool: app       | 4 | already set on line 3
          pool: app           | pool: app\\n    trusted-proxies: [10.0.0.0/33] | 4 | from 0 to 32
          pool: app           | pool: app\\n    protocol: tcp\\n    filters: [] | 5 | only to an http listener
          pool: app           | routes: [{match: {path-prefix: v1}, pool: app}] | 3 | must begin with /
          pool: app           | routes: [{match: {host: *.a}, pool: app}] | 3 | YAML
          127.0.0.1:8080      | 8080                            | 2 | names no host
          127.0.0.1:8001      | https://127.0.0.1:8001          | 6 | give this pool 'tls: {}'
          127.0.0.1:8001      | http://127.0.0.1:8001/app       | 6 | no user, path or query
          127.0.0.1:8001      | [0::1]:8002                     | 6 | already listed on line 6
          weight: 3           | weight: -1                      | 6 | weight must be from 0
          weight: 3           | weight: 1.5                     | 6 | expected a whole number
          warm-connections: 2 | warm-conections: 2              | 7 | did you mean 'warm-connections'?
          warm-connections: 2 | balancer: peak-ewm | 7 | did you mean 'peak-ewma'?
          warm-connections: 2 | hash: {key: client-address} | 7 | only with 'balancer: consistent-hash'
          warm-connections: 2 | prefer-zone: east | 7 | no upstream of this pool has a 'zone'
          warm-connections: 2 | subset: {size: 0, client-index: 0} | 7 | at least 1
          warm-connections: 2 | proxy-protocol: v2\\n    warm-connections: 1 | 7 | cannot go with warm connections
          warm-connections: 2 | tls: {ca: none.pem} | 7 | none.pem: there is no such file
          warm-connections: 2 | health-check: {grpc: {}} | 7 | needs the protocol h2
          pool: app           | pool: app\\n    tls: {certificate: gateway.yaml} | 4 | no PEM block
          pool: app           | filters: [strip-prefx: /a] | 3 | did you mean 'strip-prefix'?
          pool: app           | filters: [{request-id: a, strip-prefix: /a}] | 3 | exactly one filter
          pool: app           | filters: [max-body-size: 10X] | 3 | is not a size
          pool: app           | filters: [split: {pools: {ap: 1}}] | 3 | unknown pool 'ap'
          pool: app           | filters: [request-headers: {set: {a: "b\\rc"}}] | 3 | not a valid header value
          pool: app           | routes: [{filters: [request-id]}] | 3 | 'pool' is missing
          warm-connections: 2 | max-in-flight:                  | 7 | a value is missing
          warm-connections: 2 | health-check: {host: a}         | 7 | needs a 'path'
          warm-connections: 2 | health-check: {path: /, statuses: [20]} | 7 | is not a status
          warm-connections: 2 | ejection: {duration: 2s, max-duration: 1s} | 7 | must not be shorter
          warm-connections: 2 | "a\\x1b[2J\\rb": 1              | 7 | unknown key 'a?[2J?b'
          pool: app           | routes: [{match: {method: get}, pool: app}] | 3 | one method in capitals
          pool: app           | routes: [{match: {headers: {a: “1”}}, pool: app}] | 3 | curly quotes
          pool: app           | filters: [request-id: true] | 3 | expected a field's name
          pool: app           | filters: [sticky: {secret: $THE_STICKY_SECRET}] | 3 | not expanded
          1.5s} | 1s}\\nadmin: {bind: "127.0.0.1:1", token: "${THE_ADMIN_TOKEN}"} | 9 | not expanded
          1.5s} | 1s}\\nadmin: {bind: "127.0.0.1:1", token: !env THE_ADMIN_TOKEN_1} | 9 | the tag '!env'
          1.5s} | 1s}\\naccess-log: off     | 9 | leave the key out
          1.5s} | 1s}\\naccess-log: ~/a.log | 9 | '~' is not expanded
          1.5s                | 5                               | 8 | '5' is not a duration
          1.5s                | 0s                              | 8 | must be longer than zero
          1.5s                | 999999999h                      | 8 | longer than ten years
          1.5s}               | 1s}\\nadmin: {bind: "127.0.0.1:8080"} | 9 | already bound on line 2
          1.5s} | 1s}\\nadmin: {bind: "0.0.0.0:9901"} | 9 | needs a 'token'
          1.5s}               | 1s}\\n\\tadmin: x               | 9 | TAB
          1.5s}               | 1s}\\n---\\npools: {}           | 10 | a second YAML document
          """)
  void aWrongFileGetsOneMessageWithItsLine(String right, String wrong, int line, String cause)
      throws IOException {
    String text = CLEAN.replace(right, wrong.replace("\\n", "\n").replace("\\t", "\t"));
    Checked.of(file, text).assertRefused(line, cause);
  }

  @Test
  void aValueInAnotherEncodingIsNotGuessed() throws IOException {
    Checked.of(file, CLEAN.replace("pool: app", "pool: Größe"), ISO_8859_1)
        .assertRefused(3, "not UTF-8");
  }

  @Test
  void aMissingOrEmptyFileIsNamed() throws IOException {
    assertThat(Checked.of(file).err()).startsWith("FILE: there is no such file");
    Checked.of(file, "# nothing\n").assertRefused(1, "the file is empty");
  }

  @Test
  void theSizeLimitIsExact() throws IOException {
    String full = CLEAN + "#".repeat((4 << 20) - CLEAN.length());
    assertThat(Checked.of(file, full).exitCode()).isZero();
    assertThat(Checked.of(file, full + "#").err()).contains("larger than 4 MiB");
  }

  @Test
  void theLimitsOnDepthAndValuesAreExact() throws IOException {
    Checked.of(file, "[".repeat(32) + "]".repeat(32)).assertRefused(1, "not a list");
    Checked.of(file, "[".repeat(33) + "]".repeat(33)).assertRefused(1, "nested more than 32");
    Checked.of(file, "[" + "a,".repeat(199_999) + "]").assertRefused(1, "not a list");
    Checked.of(file, "[" + "a,".repeat(200_000) + "]").assertRefused(1, "200,000 values");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          weight: 3           | weight: %d            | 1000000 | 6
          warm-connections: 2 | warm-connections: %d  | 10000   | 7
          warm-connections: 2 | retry: {attempts: %d} | 100     | 7
          """)
  void theLimitsOnNumbersAreExact(String usual, String pattern, int most, int line)
      throws IOException {
    assertThat(Checked.of(file, CLEAN.replace(usual, pattern.replace("%d", "" + most))).exitCode())
        .isZero();
    Checked.of(file, CLEAN.replace(usual, pattern.replace("%d", "" + (most + 1))))
        .assertRefused(line, "" + most);
  }

  @Test
  void eachUpstreamHasMetersUpToAThousandOrIfAsked() throws IOException {
    String more = IntStream.range(0, 998).mapToObj(at -> "host-" + at + ":80, ").collect(joining());
    String thousand =
        CLEAN.replace("upstreams: [", "upstreams: [" + more) + "admin: {bind: '127.0.0.1:1'}\n";
    String over = thousand.replace("upstreams: [", "upstreams: [another:80, ");
    assertThat(Checked.of(file, thousand).meaning()).contains("metrics: for each upstream");
    assertThat(Checked.of(file, over).meaning()).contains("metrics: totals for each pool, since");
    assertThat(Checked.of(file, over + "metrics: {per-upstream: true}").meaning())
        .contains("metrics: for each upstream");
  }

  @Test
  void aNameMatchesHoweverItsAccentsAreComposed() throws IOException {
    String text = CLEAN.replace("pool: app", "pool: cafe\u0301").replace("app:", "café:");
    assertThat(Checked.of(file, text).meaning()).contains("to pool café");
  }

  @Test
  void bombsAreRefused() throws IOException {
    Checked.of(file, "[".repeat(1_000_000)).assertRefused(1, "nested more than");
    Checked.of(file, "a: &a [*a]").assertRefused(1, "has no anchor");
    StringBuilder laughs = new StringBuilder("a0: &a0 x\n");
    for (int level = 1; level < 30; level++) {
      laughs.append("a%d: &a%1$d [%s]\n".formatted(level, ("*a" + (level - 1) + ", ").repeat(10)));
    }
    Checked.of(file, laughs.toString()).assertRefused(7, "aliases written out");
  }
}
