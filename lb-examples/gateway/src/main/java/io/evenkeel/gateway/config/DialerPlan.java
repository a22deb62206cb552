package io.evenkeel.gateway.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.tls.ClientTls;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The keys of a pool that say how its upstreams are reached. */
final class DialerPlan {
  final Dialer dialer;
  final boolean http2;

  /** The settings, and the text of the files that they name, which may have been renewed. */
  private final List<String> identity = new ArrayList<>();

  private final Dialer.Builder builder = Dialer.builder();

  DialerPlan(Section pool, Section timeouts, boolean warm) {
    http2 =
        pool.optional("protocol")
            .map(word -> word.oneOf("protocol", List.of("http1", "h2")).equals("h2"))
            .orElse(false);
    if (!http2) {
      pool.forbid("needs 'protocol: h2'", "streams-per-connection");
    }
    if (warm) {
      pool.forbid("cannot go with warm connections, which have no client yet", "proxy-protocol");
    }
    timeouts.set("connect", Value::duration, builder::connectTimeout);
    pool.set("tls", DialerPlan::tls, builder::tls)
        .set("streams-per-connection", Value::integer, builder::streamsPerConnection)
        .set(
            "proxy-protocol",
            word -> word.oneOf("version", List.of("v1", "v2")).equals("v1") ? 1 : 2,
            builder::proxyProtocol);
    builder.http2(http2);
    dialer = pool.optional("tls").map(tls -> tls.blame(builder::build)).orElseGet(builder::build);
    Stream.of(
            pool.optional("protocol"),
            pool.optional("tls"),
            pool.optional("proxy-protocol"),
            pool.optional("streams-per-connection"),
            timeouts.optional("connect"))
        .forEach(value -> identity.add(value.toString()));
    for (Value.Field field : pool.optional("tls").map(Value::entries).orElse(List.of())) {
      if (List.of("ca", "certificate", "key").contains(field.key())) {
        identity.add(read(field.value()));
      }
    }
  }

  boolean isSameAs(DialerPlan other) {
    return identity.equals(other.identity);
  }

  /** The pool's dialer, but with this TLS. */
  Dialer with(Value tls) {
    return builder.tls(tls(tls)).build();
  }

  private static String read(Value file) {
    if (file.place().source().errorCount() > 0) {
      return ""; // the plan will not run, and a missing file has been reported
    }
    try {
      return Files.readString(file.path(), ISO_8859_1);
    } catch (IOException failure) {
      throw file.error("cannot read it: " + failure);
    }
  }

  private static ClientTls tls(Value value) {
    ClientTls.Builder tls = ClientTls.builder();
    Section section =
        value
            .section("ca", "server-name", "certificate", "key", "verify", "versions", "ciphers")
            .set("versions", Value::texts, tls::versions)
            .set("ciphers", Value::texts, tls::ciphers)
            .set("ca", Value::path, tls::ca)
            .set("server-name", Value::text, tls::serverName)
            .set("verify", Value::flag, tls::verify);
    if (section.has("certificate") || section.has("key")) {
      IngressPlan.certificate(section, tls::certificate);
    }
    if (!section.optional("verify").map(Value::flag).orElse(true)) {
      section.forbid("does nothing with 'verify: false'", "ca");
    }
    ClientTls built = tls.build();
    value.place().watch(built.certificates());
    return built;
  }
}
