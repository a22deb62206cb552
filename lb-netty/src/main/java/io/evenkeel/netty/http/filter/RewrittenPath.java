package io.evenkeel.netty.http.filter;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.upstream.Key;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.internal.message.HopByHop;
import io.evenkeel.netty.internal.message.PathSegments;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What the rewriting filters have done to one request's path. It tells the upstream, and undoes it
 * in the response. All of a request's filters share one, because only the whole prefix shows
 * whether an upstream has already put it back. Confined to the client's event loop.
 */
final class RewrittenPath {
  private static final Key<RewrittenPath> KEY = Key.named("rewritten path");
  private static final AsciiString FORWARDED_PREFIX = AsciiString.cached("x-forwarded-prefix");

  private final HttpHeaders request;

  /** What trusted proxies before this one have stripped. They put that back themselves. */
  private final List<String> inherited;

  /** Each maps a target back through one filter. */
  private final List<UnaryOperator<String>> steps = new ArrayList<>(1);

  private PrefixMapping whole = new PrefixMapping(List.of(), List.of());
  private List<String> stripped = List.of();

  /** The start of the client's path that all requests with the same first rewrite have. */
  private @Nullable List<String> commonStart;

  private RewrittenPath(HttpHeaders request) {
    this.request = request;
    String prefixes = String.join("/", HopByHop.tokens(request, FORWARDED_PREFIX));
    this.inherited = Objects.requireNonNullElse(PathSegments.of(prefixes), List.of());
  }

  static RewrittenPath of(Exchange exchange) {
    return exchange.attribute(KEY).orElseGet(() -> attachTo(exchange));
  }

  private static RewrittenPath attachTo(Exchange exchange) {
    RewrittenPath path = new RewrittenPath(exchange.headers());
    exchange.setAttribute(KEY, path);
    exchange.onResponse(
        response -> {
          // Without a lease the response is a filter's, whose URLs are already the client's.
          if (exchange.lease().isPresent()) {
            new Locations(
                    exchange, path::forClient, cookie -> path.forCookie(cookie, exchange.target()))
                .changeIn(response.headers());
          }
        });
    return path;
  }

  /** Adds a step that no prefix describes, so that the upstream cannot be told of it. */
  void add(UnaryOperator<String> undo, List<String> start) {
    commonStart = commonStart == null ? start : commonStart;
    steps.add(undo);
  }

  void add(PrefixMapping step) {
    add(step::undo, step.from());
    whole = whole.andThen(step);
    List<String> taken = whole.stripped();
    if (taken != null && !taken.isEmpty()) {
      stripped = taken;
      request.set(FORWARDED_PREFIX, PathSegments.encode(inherited) + PathSegments.encode(stripped));
    }
  }

  /**
   * A cookie for the whole site already reaches every path, and other services may share it. One
   * for a path above the rewritten part has no exact counterpart, and gets the nearest.
   */
  private String forCookie(String path, String forwarded) {
    List<String> segments = PathSegments.of(path);
    if (segments == null || segments.isEmpty()) {
      return path;
    }
    String mapped = forClient(path);
    List<String> start = requireNonNull(commonStart);
    boolean wouldBeLost =
        mapped.equals(path)
            && PathSegments.isUnder(segments, forwarded)
            && !PathSegments.startsWith(start, segments)
            && !PathSegments.startsWith(segments, start);
    return wouldBeLost ? PathSegments.replace(0, "", PathSegments.encode(start)) : mapped;
  }

  /** The client's name for a target that the upstream has named. */
  private String forClient(String target) {
    // An upstream that reads X-Forwarded-Prefix puts all of it before its own path.
    if (!inherited.isEmpty() && PathSegments.isUnder(inherited, target)) {
      String inner = PathSegments.replace(inherited.size(), target, "");
      if (PathSegments.isUnder(stripped, inner)) {
        String mapped = withinProxy(inner);
        return mapped.equals(inner) ? target : PathSegments.encode(inherited) + mapped;
      }
    }
    return withinProxy(target);
  }

  private String withinProxy(String target) {
    if (stripped.isEmpty() || !PathSegments.isUnder(stripped, target)) {
      return undo(target);
    }
    // The stripped prefix is back, but a later step may still have to be undone.
    String own = PathSegments.replace(stripped.size(), target, "");
    boolean replaced = whole.stripped() == null && PathSegments.isUnder(whole.to(), own);
    return replaced ? undo(own) : target;
  }

  private String undo(String target) {
    String undone = target;
    for (int index = steps.size() - 1; index >= 0; index--) {
      undone = steps.get(index).apply(undone);
    }
    return undone;
  }
}
