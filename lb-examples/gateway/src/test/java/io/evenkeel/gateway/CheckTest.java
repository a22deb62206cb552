package io.evenkeel.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckTest {
  private static final String FILE =
      """
      listeners:
        - bind: 127.0.0.1:8080
          pool: app
          # listener
      pools:
        app:
          upstreams: ["127.0.0.1:8001"]
          # pool
      # top
      """;

  private Path file;

  @BeforeEach
  void nameTheFile(@TempDir Path folder) {
    file = folder.resolve("gateway.yaml");
  }

  private Checked with(String old, String text) throws IOException {
    return Checked.of(file, FILE.replace(old, text.replace("\\n", "\n")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          # listener ; filters: [max-body-size: 0] ; 4 ; leave the filter out
          # listener ; filters: [max-body-size: 1M]\\n    routes: [{pool: app, filters: [max-body-size: 2M]}] ; 5 ; lower limit on line 4
          # listener ; filters: [request-headers: {set: {x-real-ip: $remote_addr}}] ; 4 ; write {client-address}
          # listener ; filters: [response-headers: {add: {a: "b $http_user_agent"}}] ; 4 ; write {header.user-agent}
          # listener ; filters: [redirect: {location: "https://$host$request_uri"}] ; 4 ; write {host}
          # listener ; routes: [{match: {path-prefix: /api/.*}, pool: app}] ; 4 ; path-regex
          # listener ; routes: [{match: {path: /img/*}, pool: app}] ; 4 ; needs no *
          # top      ; access-log: stdout ; 9 ; write "-"
          8001       ; 8080 ; 7 ; the listener on line 2
          127.0.0.1:8001 ; localhost:8080 ; 7 ; the listener on line 2
          """)
  void whatIsProbablyNotMeantIsAWarningWithItsFix(String old, String text, int line, String fix)
      throws IOException {
    Checked checked = with(old, text);
    assertThat(checked.err())
        .hasLineCount(1)
        .startsWith("FILE:" + line + ": warning: ")
        .contains(fix);
    assertThat(checked.exitCode()).isZero();
    assertThat(Checked.strictly(file).exitCode()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {}                         | {path-regex: ^/a}                     | true
          {path-prefix: /}           | {path-prefix: /a}                     | true
          {path-prefix: /a}          | {path: /a/b, method: GET}             | true
          {path-prefix: [/a, /b]}    | {path-prefix: [/b/c, /a]}             | true
          {path: "/users/{id}"}      | {path: /users/me}                     | true
          {path: "/users/{id}"}      | {path: "/users/{name}"}               | true
          {host: "*.A.test"}         | {host: x.y.a.test, path: /}           | true
          {headers: {a: b}}          | {headers: {a: b}, query: {c: d}}      | true
          {method: [GET, HEAD]}      | {method: GET}                         | true
          {path-prefix: /a}          | {path-prefix: /ab}                    | false
          {path-prefix: /a/b}        | {path-prefix: /a}                     | false
          {path-prefix: /a}          | {path-prefix: [/a/b, /c]}             | false
          {path: /a}                 | {path-prefix: /a}                     | false
          {path: /users/me}          | {path: "/users/{id}"}                 | false
          {path: "/users/{id}"}      | {path: /users/}                       | false
          {host: "*.a.test"}         | {host: a.test}                        | false
          {host: a.test}             | {path: /a}                            | false
          {method: GET}              | {path: /a}                            | false
          {headers: {a: b}}          | {headers: {a: c}}                     | false
          {path-regex: ^/a}          | {path: /b}                            | false
          """)
  void aRouteThatAnEarlierOneHidesIsNamed(String first, String second, boolean hidden)
      throws IOException {
    String err =
        with(
                "# listener",
                "routes:\n    - {pool: app, match: %s}\n    - {pool: app, match: %s}"
                    .formatted(first, second))
            .err();
    assertThat(err.strip())
        .isEqualTo(
            hidden
                ? "FILE:6: warning: this route is never used, since the one on line 5 matches first; put this one before it"
                : "");
  }

  @Test
  void aCleanFilePassesStrictlyThoughOneListenerCallsAnother() throws IOException {
    with(
            "# listener",
            "filters: [request-headers: {set: {a: $top}}]\n  - {bind: '127.0.0.1:8001', filters: [respond]}")
        .meaning();
    assertThat(Checked.strictly(file).exitCode()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "POST http://A.test:1/users/7?x | a: b | line 6, route users",
        "http://a.test/users/7 | a: b | no route matches: to pool app",
        "http://b.test | x-canary: 1 | through [compress]",
        "POST http://a.test/x/../users/7 | a: b | 400: "
      })
  void checkSaysWhichRouteARequestWouldTake(String request, String header, String taken)
      throws IOException {
    with(
        "# listener",
"""
filters: [request-id]
    routes:
    - {name: users, match: {host: a.test, method: POST, path: "/users/{id}"}, pool: app}
    - {match: {headers: {x-canary: "1"}}, filters: [compress], pool: app}""");
    assertThat(Checked.run(file, "--check", "--request", request, "--header", header).meaning())
        .contains("filters: [request-id]", taken);
  }

  @Test
  void whatWouldStopAStartFailsTheCheck() throws IOException {
    with("# top", "access-log: absent/a.log").assertRefused(9, "does not exist");
    with("# top", "access-log: .").assertRefused(9, "is a folder");
    with("127.0.0.1:8080", "unix:/absent/a.sock").assertRefused(2, "does not exist");
    with("# top", "access-log: a.log").meaning();
    assertThat(file.resolveSibling("a.log")).doesNotExist();
  }

  @Test
  void everyErrorIsReportedOnceInTheOrderOfTheLines() throws IOException {
    Checked checked =
        Checked.of(
            file,
            """
            listeners:
              - bind: 127.0.0.1:8080
                pol: app
              - bind: 127.0.0.1:8081
                filters: [respnd]
                timeouts: {idle: soon}
                routes:
                  - {pool: misspelt}
                  - {pool: absent, timeouts: {idle: 1}}
            pools:
              misspelt:
                upstream: ["127.0.0.1:1"]
              app:
                upstreams: ["127.0.0.1:99999"]
                slow-start: 5
                queue: {size: -1}
            shutdown-grace: long
            """);
    assertThat(checked.err().lines().map(line -> line.split(":", -1)[1]))
        .containsExactly("3", "5", "6", "9", "9", "12", "14", "15", "16", "17");
    assertThat(checked.exitCode()).isEqualTo(2);
  }

  @Test
  void theListOfErrorsIsBounded() throws IOException {
    String keys =
        IntStream.range(0, 5000).mapToObj(at -> "key" + at + ": 1\n").collect(Collectors.joining());
    assertThat(with("# top", keys).err()).hasLineCount(51).contains("there are more");
  }

  @Test
  void aKeyIsSuggestedOnlyIfItIsClose() throws IOException {
    with("# pool", "blaancer: random").assertRefused(8, "did you mean 'balancer'?");
    assertThat(with("# pool", "keepalive: 32").err())
        .contains("unknown key 'keepalive' (known: ")
        .doesNotContain("did you mean");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          127.0.0.1:8080 | :8080                  | 0.0.0.0:8080
          127.0.0.1:8080 | "*:8080"               | 0.0.0.0:8080
          127.0.0.1:8001 | http://127.0.0.1:8001/ | 127.0.0.1:8001
          127.0.0.1:8001 | HTTP://[::1]           | [::1]:80
          # top          | shutdown-grace: 1h30m  | shutdown-grace: 90m
          # top          | shutdown-grace: 1d     | shutdown-grace: 24h
          # top          | shutdown-grace: 1m 5ms | shutdown-grace: 60005ms
          """)
  void whatPeopleTypeMeansWhatTheyMean(String old, String typed, String plain) throws IOException {
    assertThat(with(old, typed).meaning()).isEqualTo(with(old, plain).meaning());
  }

  @ParameterizedTest
  @ValueSource(strings = {"30m1h", "1h1h", "1h30", "1M"})
  void anAmbiguousDurationIsRefused(String typed) throws IOException {
    with("# top", "shutdown-grace: " + typed).assertRefused(9, "is not a duration");
  }
}
