package io.evenkeel.netty.http.filter;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.testing.FilterResult;
import io.evenkeel.netty.http.testing.FilterTester;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TemplateTest {
  private static FilterResult send(Filter filter) {
    return FilterTester.of(Filters.requestId("x-id"), filter)
        .routePath("/u/{id}")
        .header("host", "App.test:8080")
        .header("x-id", "7")
        .header("cookie", "a=1; b=2")
        .header("x-out", "forged")
        .header("x-evil", "evil.test/@")
        .attribute(
            Jwt.CLAIMS,
            Map.of("sub", " ü\r\nx: y", "roles", List.of("a", "b,c"), "org", Map.of("id", 5L)))
        .send("GET", "/u/a%2Fb?q=1&r=2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {method} {scheme}://{host}{target}  | GET http://app.test/u/a%2Fb?q=1&r=2
          {path} {query} {path.id}            | /u/a%2Fb q=1&r=2 a/b
          {client-address} {request-id}       | 127.0.0.1 7
          {header.X-Id} {cookie.b}            | 7 2
          {jwt.sub}                           | %20Ã¼%0D%0Ax: y
          {jwt.roles} {jwt.org.id}            | a,b%2Cc 5
          {"a": {other}, "b": {{method}}}     | {"a": {other}, "b": {GET}}
          a {cookie.none}                     |
          {client-certificate.subject}        |
          """)
  void fillsAHeaderOrLeavesItUnset(String text, String expected) {
    Template template = Template.parse(text);
    assertThat(
            send(Filters.setRequestHeader("x-out", template))
                .forwarded()
                .orElseThrow()
                .headers()
                .get("x-out"))
        .isEqualTo(expected);
    assertThat(send(Filters.addResponseHeader("x-out", template)).response().headers().get("x-out"))
        .isEqualTo(expected);
  }

  @Test
  void aMissingQueryLeavesNoQuestionMark() {
    Filter header = Filters.setResponseHeader("x-out", Template.parse("{path}?{query}"));
    FilterResult result =
        FilterTester.of(header, Filters.redirect(301, "/new?{query}")).send("GET", "/a");
    assertThat(result.response().headers().get("x-out")).isEqualTo("/a");
    assertThat(result.response().headers().get("location")).isEqualTo("/new");
  }

  @Test
  void addingAMissingValueRemovesTheClientsOwn() {
    Filter add = Filters.addRequestHeader("x-out", Template.parse("{jwt.none}"));
    assertThat(send(add).forwarded().orElseThrow().headers().get("x-out")).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          https://{host}{path}?{query}        | https://app.test/u/a%2Fb?q=1&r=2
          /login?next={target}                | /login?next=%2Fu%2Fa%252Fb%3Fq%3D1%26r%3D2
          https://{header.x-evil}.app.test/   | https://evil.test%2F%40.app.test/
          /{cookie.none}/{header.x-evil}      | /evil.test%2F%40
          /new/{path.id}                      | /new/a%2Fb
          https://{cookie.none}/evil.test     |
          """)
  void escapesARedirectForWhereEachValueLands(String location, String expected) {
    assertThat(send(Filters.redirect(302, location)).response().headers().get("location"))
        .isEqualTo(expected);
  }
}
