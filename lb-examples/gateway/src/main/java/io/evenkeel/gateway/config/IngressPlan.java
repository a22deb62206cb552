package io.evenkeel.gateway.config;

import io.evenkeel.netty.ingress.Ingress;
import io.evenkeel.netty.tls.ServerTls;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;

/** The keys that TCP and HTTP listeners share: TLS, the PROXY protocol and who may connect. */
final class IngressPlan {
  private IngressPlan() {}

  static Ingress read(Section listener) {
    Ingress.Builder ingress = Ingress.builder();
    listener
        .set("tls", value -> tls(tlsOf(listener), value.place()), ingress::tls)
        .set("proxy-protocol-from", Value::texts, ingress::proxyProtocolFrom)
        .set("allow", IngressPlan::someRanges, ingress::allow)
        .set("deny", Value::texts, ingress::deny)
        .set("max-connections", Value::integer, ingress::maxConnections);
    return ingress.build();
  }

  static List<String> someRanges(Value list) {
    if (list.texts().isEmpty()) {
      throw list.error("an empty 'allow' would let nobody in; leave it out to allow all");
    }
    return list.texts();
  }

  /** A listener's {@code tls}, which is empty if it has none. */
  static Section tlsOf(Section listener) {
    return listener.section(
        "tls",
        "certificate",
        "key",
        "certificates",
        "client-ca",
        "client-certificate",
        "alpn",
        "versions",
        "ciphers");
  }

  private static ServerTls tls(Section section, Place place) {
    ServerTls.Builder tls = ServerTls.builder();
    List<Value> more = section.list("certificates");
    if (more.isEmpty() || section.has("certificate") || section.has("key")) {
      certificate(section, tls::certificate);
    }
    more.forEach(each -> certificate(each.section("certificate", "key"), tls::certificate));

    if (!section.has("client-ca")) {
      section.forbid("needs a 'client-ca'", "client-certificate");
    }
    boolean optional =
        section
            .optional("client-certificate")
            .map(word -> word.oneOf("setting", List.of("required", "optional")).equals("optional"))
            .orElse(false);
    section.set(
        "client-ca",
        Value::path,
        optional ? tls::requestClientCertificate : tls::requireClientCertificate);
    section.set("versions", Value::texts, tls::versions).set("ciphers", Value::texts, tls::ciphers);
    ServerTls built = tls.build();
    // A TLS library may still refuse a key, and must do so now.
    built.handlers(List.of());
    place.watch(built.certificates());
    return built;
  }

  /** Without a 'key', the certificate's file must hold it. */
  static void certificate(Section section, BiFunction<Path, Path, ?> setter) {
    Value chain = section.required("certificate");
    chain.blame(() -> setter.apply(chain.path(), section.optional("key").orElse(chain).path()));
  }
}
