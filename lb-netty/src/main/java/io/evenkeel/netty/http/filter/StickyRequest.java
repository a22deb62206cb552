package io.evenkeel.netty.http.filter;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Key;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.http.exchange.Exchange;
import io.evenkeel.netty.http.filter.SessionCookies.Held;
import io.evenkeel.netty.internal.proxy.InternalExchange;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponse;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One request's sticky cookies: which of them it follows, and which its response sets. Confined to
 * the client's event loop.
 */
final class StickyRequest {
  static final Key<StickyRequest> KEY = Key.named("sticky request");

  private final Exchange exchange;
  private final SessionCookies cookies;
  private final List<Held> held;
  private final boolean secure;

  /**
   * Whether no other pool of the proxy could set a cookie under the plain name at the same time.
   */
  private final boolean mayUsePlainName;

  private int pool = Session.UNKNOWN;
  private int scope = Session.UNKNOWN;
  private @Nullable Held followed;
  private boolean cookieSet;

  StickyRequest(Exchange exchange, SessionCookies cookies, boolean mayUsePlainName) {
    this.exchange = exchange;
    this.cookies = cookies;
    this.held = cookies.read(exchange.headers());
    this.secure = exchange.headers().contains("x-forwarded-proto", "https", true);
    this.mayUsePlainName = mayUsePlainName;
  }

  List<Held> held() {
    return held;
  }

  /**
   * Follows the cookie of this scope. Without one, any cookie that names a member will do, so that
   * a session outlasts the renaming of its pool, or the coming and going of a split.
   */
  void followInto(UpstreamPool target) {
    pool = Session.idOf(target.name());
    scope = exchange.attribute(Split.KEY).map(split -> split.scopeOf(target)).orElse(pool);
    Held own = find(it -> it.session().scope() == scope && it.session().pool() == pool);
    follow(own != null ? own : find(it -> it.session().hasUpstreamIn(target)));
  }

  /** For an exchange that does not tell its pool. */
  void followAny() {
    follow(find(it -> true));
  }

  private void follow(@Nullable Held cookie) {
    followed = cookie;
    if (cookie != null) {
      exchange.stickTo(cookie.session().upstream());
    }
  }

  private @Nullable Held find(Predicate<Held> wanted) {
    return held.stream().filter(wanted).findFirst().orElse(null);
  }

  void setCookie(HttpResponse response) {
    Upstream served = exchange.lease().map(Lease::upstream).orElse(null);
    // A session returns to its own upstream once the pool serves again.
    boolean fellBack = exchange instanceof InternalExchange internal && internal.hasFallenBack();
    if (served != null && !fellBack && !isRemembered(served)) {
      Held cookie = new Held(chooseName(), new Session(served, pool, scope));
      response.headers().add(HttpHeaderNames.SET_COOKIE, cookies.write(cookie, secure));
      cookieSet = true;
    }
  }

  private boolean isRemembered(Upstream served) {
    if (followed == null || !followed.session().upstream().equals(served)) {
      return false;
    }
    // Another scope's cookie may change at any time, so this scope needs its own.
    return followed.session().scope() == scope || followed.session().scope() == Session.UNKNOWN;
  }

  /** Replaces this scope's cookie if there is one, and never another scope's. */
  private String chooseName() {
    Held own = find(it -> it.session().scope() == scope);
    if (own != null) {
      return own.name();
    }
    Held plain = find(it -> it.name().equals(cookies.plainName()));
    boolean free =
        plain == null || (plain.equals(followed) && plain.session().scope() == Session.UNKNOWN);
    return free && mayUsePlainName ? cookies.plainName() : cookies.nameFor(scope);
  }

  /** A shared cache would give the cookie, and so one upstream, to all of its clients. */
  void keepOutOfSharedCaches(HttpResponse response) {
    if (cookieSet && response.headers().contains(HttpHeaderNames.SET_COOKIE)) {
      SharedCaches.exclude(response.headers());
    }
  }
}
