package io.evenkeel.jdk;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Optional;
import java.util.Set;

/**
 * Follows redirects by the JDK's rules. Were the client to follow one within an attempt, a failure
 * at its target would pass for the member's, and the request would be sent again.
 */
final class Redirects {
  /** As the JDK's own default. */
  static final int MOST = 4;

  private static final Set<Integer> STATUSES = Set.of(301, 302, 303, 307, 308);

  private Redirects() {}

  /** The request that follows this response, if the policy allows one. */
  static Optional<HttpRequest> next(
      HttpRequest request, HttpResponse<?> response, HttpClient.Redirect policy) {
    int status = response.statusCode();
    if (policy == HttpClient.Redirect.NEVER || !STATUSES.contains(status)) {
      return Optional.empty();
    }
    return response
        .headers()
        .firstValue("Location")
        .flatMap(location -> resolve(request.uri(), location))
        .filter(
            to ->
                to.getScheme().equalsIgnoreCase("https")
                    || policy == HttpClient.Redirect.ALWAYS
                    || request.uri().getScheme().equalsIgnoreCase("http"))
        .map(to -> redirected(request, status, to));
  }

  private static Optional<URI> resolve(URI from, String location) {
    try {
      return Optional.of(from.resolve(location))
          .filter(to -> to.getHost() != null && to.getScheme().matches("(?i)https?"));
    } catch (IllegalArgumentException malformed) {
      return Optional.empty();
    }
  }

  private static HttpRequest redirected(HttpRequest request, int status, URI to) {
    URI from = request.uri();
    boolean sameOrigin =
        to.getScheme().equalsIgnoreCase(from.getScheme())
            && to.getHost().equalsIgnoreCase(from.getHost())
            && to.getPort() == from.getPort();
    HttpRequest.Builder next =
        HttpRequest.newBuilder(
                request, (name, value) -> sameOrigin || !name.matches("(?i)authorization|cookie"))
            .uri(to);
    boolean becomesGet =
        status == 303
            ? !request.method().equals("HEAD")
            : status < 303 && request.method().equals("POST");
    return (becomesGet ? next.GET() : next).build();
  }
}
