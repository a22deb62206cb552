package io.evenkeel.netty.http.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.testing.FilterResult;
import io.evenkeel.netty.http.testing.FilterTester;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathRewriteTest {
  private static FilterResult send(Filter rewrite, String target, String header, String value) {
    return FilterTester.of(rewrite)
        .header("x-tenant", "a/b c")
        .header("x-dots", "..")
        .upstream(
            any -> {
              FullHttpResponse response =
                  new DefaultFullHttpResponse(
                      HttpVersion.HTTP_1_1, HttpResponseStatus.OK, Unpooled.EMPTY_BUFFER);
              response.headers().set(header, value);
              return response;
            })
        .send("GET", target);
  }

  private static Filter rewrite(String from, String to) {
    return from == null
        ? Filters.rewritePath(to)
        : from.startsWith("^") ? Filters.rewritePathRegex(from, to) : Filters.rewritePath(from, to);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /u/{id}/o   | /v2/o/{path.id}          | /u/7/o?a=1       | /v2/o/7?a=1
          /u/{id}/o   | /o?user={path.id}        | /u/a&b=c/o?a=1   | /o?user=a%26b%3Dc&a=1
          /u/{id}/o   | /v2/{path.id}            | /u/a%2Fb%3F/o    | /v2/a%2Fb%3F
          /u/{id}/o   | /v2/{path.id}            | /other           | /other
          ^/api/(.*)  | /v2/{path.1}             | /api/a/b%20c/    | /v2/a/b%20c/
          ^/api/(.*)  | /v2/{path.1}             | /api/a%2Fb/c     | /v2/a%2Fb/c
          /a          | /x?{query}&k=1           | /a               | /x?k=1
          /a          | /x?k=1&{query}           | /a               | /x?k=1
          ^/api(/.*)? | {path.1}                 | /api             | /
          ^/a/(..)    | /{path.1}/x              | /a/..b           | 400
                      | /t/{header.x-tenant}{path} | /a?b           | /t/a%2Fb%20c/a?b
                      | /t/{header.x-dots}/a     | /                | 400
                      | /t/{jwt.sub}/a           | /                | 400
                      | /x?{query}&k=1           | /a?b=%20         | /x?b=%20&k=1
          """)
  void rewrites(String from, String to, String target, String expected) {
    FilterResult result = send(rewrite(from, to), target, "a", "b");
    assertThat(result.forwarded().map(FullHttpRequest::uri).orElse("" + result.status()))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /u/{id}/o   | /v2/c/{path.id}/o      | /u/7/o    | /v2/c/8/o/1?a=b  | /u/8/o/1?a=b
          /u/{id}/o   | /v2/c/{path.id}/o      | /u/u/o    | /login           | /login
          /u/{id}/o   | /o?user={path.id}      | /u/7/o    | /o/9             | /u/7/o/9
          /u/{id}/o   | /o?user={path.id}      | /u/7/o    | /login           | /login
          /u/{id}/o   | /?user={path.id}       | /u/7/o    | /login           | /login
          /u/{id}/o   | /v2/o/{path.id}        | /u/7/o    | /v2/o/8          | /u/8/o
          /a/{x}/{y}  | /b/{path.y}/{path.x}   | /a/1/1    | /b/4/3           | /a/3/4
          /a/{x}/{y}  | /b/{path.x}/{path.y}   | /a/1/2    | /b/3             | /a/3
          ^/api/(.*)  | /v2/{path.1}           | /api/a/b  | /v2/c            | /api/c
          ^/api/(.*)  | /v2/{path.1}           | /api/     | /v2/c            | /api/c
          ^/api/(.*)  | /v2/{path.1}           | /api/a    | http://localhost/v2/ | http://localhost/api/
          ^/api/(.*)  | /v2/{path.1}           | /api/a    | http://other/v2/c | http://other/v2/c
          ^/api(/.*)  | {path.1}               | /api/a    | /login           | /api/login
                      | /v2{path}              | /a/b      | /v2/c            | /c
          """)
  void mapsALocationBack(String from, String to, String target, String location, String expected) {
    assertThat(
            send(rewrite(from, to), target, "location", location)
                .response()
                .headers()
                .get("location"))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          s=1; Path=/v2; HttpOnly | s=1; Path=/api; HttpOnly
          s=1;path=/v2/cart       | s=1;path=/api/cart
          s=1; Path=/             | s=1; Path=/
          path=/v2; Path=/other   | path=/v2; Path=/other
          """)
  void mapsACookiesPathBack(String cookie, String expected) {
    for (Filter filter :
        List.of(rewrite("^/api/(.*)", "/v2/{path.1}"), Filters.rewritePrefix("/api", "/v2"))) {
      assertThat(
              send(filter, "/api/a", "set-cookie", cookie).response().headers().get("set-cookie"))
          .isEqualTo(expected);
    }
  }

  @Test
  void aCookieForAPathAboveTheRewrittenOneStillComesBack() {
    FilterResult result =
        send(rewrite("/u/{id}/o", "/v2/o/{path.id}"), "/u/7/o", "set-cookie", "s=1; Path=/v2/o");
    assertThat(result.response().headers().get("set-cookie")).isEqualTo("s=1; Path=/u");
  }

  @Test
  void itUsesTheRoutesVariables() {
    FilterResult result =
        FilterTester.of(Filters.rewritePath("/v2/{path.id}"))
            .routePath("/u/{id}")
            .send("GET", "/u/7");
    assertThat(result.forwarded().orElseThrow().uri()).isEqualTo("/v2/7");
  }

  @Test
  void aPrefixWithAVariableIsStripped() {
    FilterResult result = send(Filters.stripPrefix("/t/{tenant}"), "/t/acme/a", "location", "/b");
    assertThat(result.forwarded().orElseThrow().uri()).isEqualTo("/a");
    assertThat(result.response().headers().get("location")).isEqualTo("/t/acme/b");
  }

  @Test
  void aNewPrefixMayUseTheOldOnesVariable() {
    FilterResult result =
        send(Filters.rewritePrefix("/t/{id}", "/db-{path.id}"), "/t/7/a", "location", "/db-7/b");
    assertThat(result.forwarded().orElseThrow().uri()).isEqualTo("/db-7/a");
    assertThat(result.response().headers().get("location")).isEqualTo("/t/7/b");
  }

  @Test
  void aMistypedVariableIsRefused() {
    assertThatThrownBy(() -> Filters.rewritePath("/u/{id}", "/v2/{id}"))
        .hasMessageContaining("{path.NAME}");
    assertThatThrownBy(() -> Filters.rewritePath("/u/{id}", "/v2/{path.di}"))
        .hasMessageContaining("{path.di}");
    assertThatThrownBy(() -> Filters.rewritePathRegex("^/(.*)", "/v2/$1"))
        .hasMessageContaining("{path.1}");
  }
}
