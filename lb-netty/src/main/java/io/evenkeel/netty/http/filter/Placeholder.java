package io.evenkeel.netty.http.filter;

import static java.util.stream.Collectors.joining;

import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.exchange.RequestKey;
import io.evenkeel.netty.internal.message.HostPattern;
import io.evenkeel.netty.internal.message.HttpSyntax;
import io.evenkeel.netty.internal.message.PathVariables;
import io.evenkeel.netty.internal.message.Query;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValidationUtil;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A name in braces, and how to find its value in a request.
 *
 * @param source gives one char for each byte, or null if the request has no such value
 */
record Placeholder(String name, Function<Exchange, @Nullable String> source) {
  static final String PATH_VARIABLE = "path.";

  /** Returns null if the name is not that of a placeholder. */
  static @Nullable Placeholder named(String name) {
    int dot = name.indexOf('.');
    Function<Exchange, @Nullable String> source =
        dot < 0 ? simple(name) : qualified(name.substring(0, dot), name.substring(dot + 1));
    return source == null ? null : new Placeholder(name, source);
  }

  @Nullable String valueIn(Exchange exchange) {
    String value = source.apply(exchange);
    return value == null || value.isEmpty() ? null : value;
  }

  /**
   * A request needs no query. If this stands for one, it is left out together with a mark beside
   * it, and the result is the text to go on with. Otherwise the result is null.
   */
  @Nullable String omitIfQuery(StringBuilder before, String after) {
    if (!name.equals("query")) {
      return null;
    }
    if (after.startsWith("&")) {
      return after.substring(1);
    }
    if (!before.isEmpty() && "?&".indexOf(before.charAt(before.length() - 1)) >= 0) {
      before.setLength(before.length() - 1);
    }
    return after;
  }

  private static @Nullable Function<Exchange, @Nullable String> simple(String name) {
    return switch (name) {
      case "host" -> it -> HostPattern.nameOf(it.headers().get(HttpHeaderNames.HOST, ""));
      case "target" -> Exchange::target;
      case "path" -> it -> it.target().split("[?#]", 2)[0];
      case "query" -> it -> Query.of(it.target());
      case "method" -> it -> it.method().name();
      case "scheme" -> Placeholder::scheme;
      case "client-address" -> RequestKey.clientAddress()::of;
      case "request-id" -> it -> octets(it.attribute(Exchange.REQUEST_ID));
      default -> null;
    };
  }

  private static @Nullable Function<Exchange, @Nullable String> qualified(
      String kind, String name) {
    if (name.isEmpty()) {
      return null;
    }
    boolean token = HttpHeaderValidationUtil.validateToken(name) < 0;
    return switch (kind) {
      case "header" -> token ? it -> String.join(", ", it.headers().getAll(name)) : null;
      case "cookie" -> token ? RequestKey.cookie(name)::of : null;
      case "path" ->
          it -> it.attribute(PathVariables.KEY).map(all -> all.octets(name)).orElse(null);
      case "jwt" -> it -> octets(it.attribute(Jwt.CLAIMS).map(claims -> claim(claims, name)));
      case "client-certificate" -> certificate(name);
      default -> null;
    };
  }

  /** A trusted proxy's word holds, since it knows how the client came to it. */
  private static String scheme(Exchange exchange) {
    String first = exchange.headers().get("x-forwarded-proto", "").split(",", 2)[0].strip();
    return first.equalsIgnoreCase("https") ? "https" : "http";
  }

  /** A claim of exactly this name, or else one that the name's dots lead to. */
  private static @Nullable String claim(Map<?, ?> claims, String name) {
    Object value = claims.get(name);
    int dot = name.indexOf('.');
    if (value == null && dot > 0 && claims.get(name.substring(0, dot)) instanceof Map<?, ?> inner) {
      return claim(inner, name.substring(dot + 1));
    }
    if (value instanceof List<?> items) {
      return items.stream()
          .map(item -> String.valueOf(item).replace(",", "%2C"))
          .collect(joining(","));
    }
    return value == null || value instanceof Map ? null : value.toString();
  }

  private static @Nullable Function<Exchange, @Nullable String> certificate(String part) {
    Function<X509Certificate, String> read =
        switch (part) {
          case "subject" -> it -> it.getSubjectX500Principal().getName();
          case "issuer" -> it -> it.getIssuerX500Principal().getName();
          case "serial" -> it -> it.getSerialNumber().toString(16);
          case "san" -> Placeholder::alternativeNames;
          default -> null;
        };
    return read == null ? null : it -> octets(it.clientCertificate().map(read));
  }

  private static String alternativeNames(X509Certificate certificate) {
    try {
      Collection<List<?>> names = certificate.getSubjectAlternativeNames();
      return Stream.ofNullable(names)
          .flatMap(Collection::stream)
          .map(entry -> entry.get(1))
          .filter(String.class::isInstance)
          .map(name -> name.toString().replace(",", "%2C"))
          .collect(joining(","));
    } catch (CertificateParsingException unreadable) {
      return "";
    }
  }

  private static @Nullable String octets(Optional<String> text) {
    return text.map(HttpSyntax::utf8Octets).orElse(null);
  }
}
