package io.evenkeel.netty.tls;

import static java.util.Comparator.comparing;

import io.netty.handler.ssl.SslContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Chooses among a listener's certificates, by name and then by the client's abilities. Immutable.
 */
final class CertificateChoice {
  private final Map<String, List<ServedCertificate>> byName = new HashMap<>();

  /** The first certificate, and those that have the same names. */
  private final List<ServedCertificate> defaults = new ArrayList<>();

  CertificateChoice(List<ServedCertificate> listed) {
    ServedCertificate first = listed.get(0);
    // RSA signs far more slowly, so it is for the clients that can use nothing else.
    for (ServedCertificate each :
        listed.stream().sorted(comparing(it -> it.identity.type().isRsa())).toList()) {
      for (String name : each.identity.names()) {
        byName.computeIfAbsent(name, absent -> new ArrayList<>()).add(each);
      }
      if (each.equals(first) || each.identity.hasNamesOf(first.identity)) {
        defaults.add(each);
      }
    }
  }

  SslContext contextFor(ClientHello hello, @Nullable String name) {
    List<ServedCertificate> candidates = candidatesFor(name);
    // A client that accepts none may still have one of the old cipher suites, which all need RSA.
    return candidates.stream()
        .filter(each -> hello.accepts(each.identity.type()))
        .findFirst()
        .or(() -> candidates.stream().filter(it -> it.identity.type() == KeyType.RSA).findFirst())
        .orElse(candidates.get(0))
        .contextFor(hello, name);
  }

  private List<ServedCertificate> candidatesFor(@Nullable String name) {
    if (name == null) {
      return defaults;
    }
    List<ServedCertificate> named = new ArrayList<>();
    ServerNames.serving(name).forEach(each -> named.addAll(byName.getOrDefault(each, List.of())));
    return named.isEmpty() ? defaults : named;
  }
}
