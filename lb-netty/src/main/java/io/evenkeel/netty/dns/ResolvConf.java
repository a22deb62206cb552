package io.evenkeel.netty.dns;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The name servers and search domains in {@code resolv.conf}. Netty reads the same file, but keeps
 * most of it private.
 */
record ResolvConf(List<InetSocketAddress> servers, List<String> searchDomains, int ndots) {
  /**
   * Reads the file, and so blocks. Lines that cannot be parsed are skipped, as the C library does.
   */
  static ResolvConf read(Path file) throws IOException {
    List<InetSocketAddress> servers = new ArrayList<>();
    List<String> domains = List.of();
    int ndots = 1;
    for (String line :
        Files.exists(file) ? Files.readAllLines(file, ISO_8859_1) : List.<String>of()) {
      List<String> words = List.of(line.replaceFirst("(?s)[#;].*", "").strip().split("\\s+", -1));
      List<String> values = words.subList(1, words.size());
      switch (words.get(0)) {
        case "nameserver" ->
            values.stream().limit(1).flatMap(ResolvConf::server).forEach(servers::add);
        case "search", "domain" -> domains = values.stream().filter(Names::isValid).toList();
        case "options" -> {
          for (String option : values) {
            if (option.matches("ndots:[0-9]{1,2}")) {
              ndots = Integer.parseInt(option.substring("ndots:".length()));
            }
          }
        }
        default -> {}
      }
    }
    return new ResolvConf(servers, domains, ndots);
  }

  private static Stream<InetSocketAddress> server(String text) {
    try {
      return Stream.of(Names.server(text));
    } catch (IllegalArgumentException malformed) {
      return Stream.empty();
    }
  }

  ResolvConf overriddenBy(DnsSettings settings) {
    return new ResolvConf(
        requireNonNullElse(settings.nameServers(), servers),
        requireNonNullElse(settings.searchDomains(), searchDomains),
        requireNonNullElse(settings.ndots(), ndots));
  }

  /** The full names that a name may stand for, in the order in which to try them. */
  List<String> candidates(String name) {
    String canonical = Names.canonical(name);
    if (name.endsWith(".")) {
      return List.of(canonical);
    }
    List<String> names = new ArrayList<>();
    searchDomains.stream()
        .map(domain -> canonical + "." + Names.canonical(domain))
        .filter(Names::isValid)
        .forEach(names::add);
    long dots = canonical.chars().filter(c -> c == '.').count();
    names.add(dots >= ndots ? 0 : names.size(), canonical);
    return names;
  }
}
