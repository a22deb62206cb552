package io.evenkeel.netty.http.filter;

import static java.util.Objects.requireNonNullElse;

import io.evenkeel.core.internal.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The origins that a CORS policy lets in. Immutable. */
final class AllowedOrigins {
  private static final Pattern FORM =
      Pattern.compile(
          "([a-z][a-z0-9+.-]*://)(\\*\\.)?([a-z0-9_-]+(?:\\.[a-z0-9_-]+)*+|\\[[0-9a-f:.]+])(:[0-9]{1,5})?/?");
  private static final Pattern LABELS = Pattern.compile("[a-z0-9_-][a-z0-9_.-]*");

  /** An origin with a wildcard: what stands before and after that. */
  private record Subdomains(String scheme, String suffix) {
    boolean contains(String origin) {
      return origin.length() > scheme.length() + suffix.length()
          && origin.startsWith(scheme)
          && origin.endsWith(suffix)
          && LABELS
              .matcher(origin)
              .region(scheme.length(), origin.length() - suffix.length())
              .matches();
    }
  }

  private final Set<String> exact = new HashSet<>();
  private final List<Subdomains> wildcards = new ArrayList<>();

  AllowedOrigins(Collection<String> origins) {
    if (origins.isEmpty()) {
      throw new IllegalArgumentException("cors needs at least one origin");
    }
    origins.forEach(this::add);
  }

  /** Browsers send an origin in lower case, without a path or the scheme's usual port. */
  private void add(String given) {
    String origin = given.strip().toLowerCase(Locale.ROOT);
    if (origin.equals("*") || origin.equals("null")) {
      exact.add(origin);
      return;
    }
    Matcher parts = FORM.matcher(origin);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          Text.quoted(given)
              + " is not an origin such as https://app.test, https://*.app.test or *");
    }
    String scheme = parts.group(1);
    String port = requireNonNullElse(parts.group(4), "");
    boolean usual = (scheme + port).equals("https://:443") || (scheme + port).equals("http://:80");
    String rest = parts.group(3) + (usual ? "" : port);
    if (parts.group(2) == null) {
      exact.add(scheme + rest);
    } else {
      wildcards.add(new Subdomains(scheme, "." + rest));
    }
  }

  boolean isEverybody() {
    return exact.contains("*");
  }

  boolean contains(String origin) {
    return isEverybody()
        || exact.contains(origin)
        || wildcards.stream().anyMatch(it -> it.contains(origin));
  }
}
