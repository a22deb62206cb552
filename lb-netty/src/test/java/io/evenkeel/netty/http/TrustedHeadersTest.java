package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Wire.chunk;
import static io.evenkeel.netty.testing.Wire.head;
import static io.evenkeel.netty.testing.Wire.request;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.http.filter.Filters;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.Message;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import io.netty.channel.Channel;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** What the proxy or a filter sets or removes, a client cannot supply in another way. */
@ParameterizedClass
@CsvSource({"false, false", "false, true", "true, false", "true, true"})
class TrustedHeadersTest {
  @RegisterExtension final Rig rig = new Rig();
  private final Origin origin = rig.origin();
  private final HttpProxy.Builder settings = HttpProxy.builder();

  @Parameter(0)
  boolean http2Client;

  @Parameter(1)
  boolean http2Upstream;

  /** A message's header and trailer lines, in lower case. */
  private record Seen(List<String> headers, List<String> trailers) {
    Seen {
      headers = lowerCase(headers);
      trailers = lowerCase(trailers);
    }
  }

  private Wire client;
  private H2Wire http2;
  private Consumer<Seen> responder;

  private static List<String> lowerCase(List<String> lines) {
    return lines.stream().map(line -> line.toLowerCase(Locale.ROOT)).toList();
  }

  private void send(List<String> headers, List<String> trailers) {
    Dialer dialer = Dialer.builder().http2(http2Upstream).build();
    settings.backend(rig.own(Backend.builder().dialer(dialer).build(rig.pool(origin.upstream()))));
    client = rig.connect(rig.serve(settings.build().initializer()));
    if (http2Client) {
      http2 = H2Wire.client(client).request(1, false, "POST /", array(lowerCase(headers)));
      http2.data(1, false, "body").headers(1, true, array(lowerCase(trailers), "x-sum: 1"));
    } else {
      client.send(
          request("POST /", array(headers, "Transfer-Encoding: chunked"))
              + chunk("body")
              + head("0", array(trailers, "x-sum: 1")));
    }
  }

  private static String[] array(List<String> lines, String... more) {
    return Stream.concat(Stream.of(more), lines.stream()).toArray(String[]::new);
  }

  private Seen receive() {
    Wire far = origin.accept();
    if (http2Upstream) {
      H2Wire server = H2Wire.server(far);
      H2Wire.Frame first = server.next(H2Wire.HEADERS);
      responder =
          reply ->
              server
                  .headers(first.stream(), false, array(reply.headers, ":status: 200"))
                  .data(first.stream(), false, "body")
                  .headers(first.stream(), true, array(reply.trailers));
      return new Seen(first.fields(), server.skipTo(H2Wire.HEADERS).fields());
    }
    responder =
        reply ->
            far.send(
                head("HTTP/1.1 200 OK", array(reply.headers, "Transfer-Encoding: chunked"))
                    + chunk("body")
                    + head("0", array(reply.trailers)));
    Message message = far.message();
    return new Seen(message.fields, message.trailers);
  }

  private Seen forwarded(String... lines) {
    send(List.of(lines), List.of(lines));
    return receive();
  }

  private Seen relayed(List<String> headers, List<String> trailers) {
    responder.accept(new Seen(headers, trailers));
    if (http2Client) {
      return new Seen(http2.next(H2Wire.HEADERS).fields(), http2.skipTo(H2Wire.HEADERS).fields());
    }
    Message message = client.message();
    return new Seen(message.fields, message.trailers);
  }

  private static void assertNothingForged(Seen seen) {
    assertThat(seen.headers).noneMatch(line -> line.contains("forged"));
    assertThat(seen.trailers).containsExactly("x-sum: 1");
  }

  @Test
  void whatAFilterSetsOrRemovesHasNoAliasTrailerOrSecondCopy() {
    settings
        .filter(Filters.setRequestHeader("X-User", "guest"))
        .filter(Filters.removeRequestHeader("x-admin"))
        .filter(
            exchange -> exchange.headers().setInt("x_level", 1).remove("X-Role").add("x-tag", "a"));
    Seen seen =
        forwarded(
            "X-User: forged",
            "X-User: forged",
            "X_User: forged",
            "X.User: forged",
            "X_Admin: forged",
            "X-Admin: forged",
            "X-Level: forged",
            "x_role: forged",
            "X_Tag: forged");
    assertNothingForged(seen);
    assertThat(seen.headers).contains("x-user: guest", "x_level: 1", "x-tag: a");
  }

  @Test
  void otherNamesPassAndAFilterMaySetBothSpellings() {
    settings.filter(
        exchange ->
            exchange.headers().set("x-user", "a").set("x_user", "b").remove("x_forwarded_for"));
    Seen seen = forwarded("X_Colour: red", "X-Users: 2");
    assertThat(seen.headers)
        .contains(
            "x-user: a", "x_user: b", "x_colour: red", "x-users: 2", "x-forwarded-for: 127.0.0.1");
    assertThat(seen.trailers).containsExactly("x-sum: 1", "x_colour: red", "x-users: 2");
  }

  @Test
  void trailersThatCameWhileAFilterWaitedAreScreenedToo() {
    CompletableFuture<String> user = new CompletableFuture<>();
    CompletableFuture<Channel> waiting = new CompletableFuture<>();
    settings.filter(
        exchange -> {
          exchange.waitFor(user, name -> exchange.headers().set("x-user", name));
          waiting.complete(exchange.channel());
        });
    send(List.of("X_User: forged"), List.of("X-User: forged", "X_User: forged"));
    waiting.join(); // an HTTP/1 request comes in one read, which ends before the filter resumes
    if (http2Client) {
      http2.roundTrip();
    }
    user.complete("ann");
    assertNothingForged(receive());
  }

  @Test
  void anUntrustedPeerNamesNoAddressAndHasNoAliasOfTheProxysHeaders() {
    assertNothingForged(
        forwarded(
            "True-Client-IP: forged",
            "CF-Connecting-IP: forged",
            "X-Client-IP: forged",
            "Client_IP: forged",
            "Fastly-Client-IP: forged",
            "X-Cluster-Client-IP: forged",
            "X-Forwarded-For: forged",
            "X.Forwarded.Host: forged",
            "Transfer_Encoding: forged",
            "Content_Length: forged",
            "Proxy_Authorization: forged",
            "Proxy-Authorization: forged"));
  }

  @Test
  void aTrustedPeerMayNameAnAddressButOnlyInAPlainHeader() {
    settings.trustedProxies(List.of("127.0.0.1"));
    Seen seen = forwarded("True-Client-IP: 192.0.2.1", "X_Forwarded_For: forged");
    assertNothingForged(seen);
    assertThat(seen.headers).contains("true-client-ip: 192.0.2.1");
  }

  @Test
  void proxyCredentialsAndChallengesEndAtTheFilters() {
    List<String> read = new CopyOnWriteArrayList<>();
    settings.filter(exchange -> read.add(exchange.headers().get("proxy-authorization")));
    assertNothingForged(forwarded("Proxy-Authorization: forged"));
    assertThat(read).containsExactly("forged");
    List<String> challenge =
        List.of("Proxy-Authenticate: forged", "Proxy-Authentication-Info: forged");
    assertNothingForged(
        relayed(
            challenge,
            List.of("x-sum: 1", "Proxy-Authenticate: forged", "X-Forwarded-For: forged")));
  }

  @Test
  void aFiltersOwnProxyCredentialsAndChallengeGoOn() {
    settings
        .filter(Filters.addRequestHeader("Proxy-Authorization", "own"))
        .filter(Filters.addResponseHeader("Proxy-Authenticate", "own"));
    Seen seen = forwarded("Proxy-Authorization: forged");
    assertNothingForged(seen);
    assertThat(seen.headers).contains("proxy-authorization: own");
    assertThat(relayed(List.of(), List.of("x-sum: 1")).headers).contains("proxy-authenticate: own");
  }

  @Test
  void hopByHopTrailersStopInBothDirections() {
    // HTTP/2 has no Connection header, and takes these trailers for malformed.
    List<String> named = List.of("Connection: x-hop");
    List<String> hopByHop =
        List.of("X-Hop: 1", "Keep-Alive: 1", "Connection: a", "Upgrade: a", "TE: a", "Host: a");
    send(
        http2Client ? List.of() : named,
        http2Client ? List.of("te: trailers", "host: a") : hopByHop);
    assertNothingForged(receive());
    List<String> trailers =
        List.of(array(http2Upstream ? List.of("te: trailers") : hopByHop, "x-sum: 1"));
    assertNothingForged(relayed(http2Upstream ? List.of() : named, trailers));
  }
}
