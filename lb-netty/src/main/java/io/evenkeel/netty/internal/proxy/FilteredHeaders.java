package io.evenkeel.netty.internal.proxy;

import static io.netty.handler.codec.http.HttpHeaderNames.PROXY_AUTHORIZATION;

import io.evenkeel.netty.internal.message.HeaderNameSet;
import io.evenkeel.netty.internal.message.Headers;
import io.evenkeel.netty.internal.message.ReservedHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A request's headers as filters see them. A filter that adds, sets or removes a header claims its
 * name: the client can then supply it neither under an {@linkplain HeaderNameSet alias} nor as a
 * trailer. Confined to the client's event loop.
 */
final class FilteredHeaders extends HttpHeaders {
  private final HttpHeaders headers;
  private final List<String> claimed = new ArrayList<>(0);

  /** Whether a filter has removed all headers, and so claimed every name. */
  private boolean cleared;

  FilteredHeaders(HttpHeaders headers) {
    // The application's code may keep a reference beyond the exchange.
    Headers.keep(headers);
    this.headers = headers;
  }

  /** Whether a filter has claimed exactly this name. */
  boolean isClaimed(CharSequence name) {
    return anyClaimed(AsciiString::contentEqualsIgnoreCase, name);
  }

  /** Takes over the claims that an attempt's hooks have made on their copy of the headers. */
  void addClaimsOf(FilteredHeaders other) {
    other.claimed.stream()
        .filter(name -> !isClaimed(name) && !PROXY_AUTHORIZATION.contentEqualsIgnoreCase(name))
        .forEach(claimed::add);
    cleared |= other.cleared;
  }

  void removeClaimedFrom(HttpHeaders trailers) {
    Headers.removeIf(trailers, name -> cleared || anyClaimed(HeaderNameSet::areAlike, name));
  }

  private boolean anyClaimed(BiPredicate<CharSequence, CharSequence> matches, CharSequence name) {
    for (int index = 0; index < claimed.size(); index++) {
      if (matches.test(claimed.get(index), name)) {
        return true;
      }
    }
    return false;
  }

  private void claim(String name) {
    if (isClaimed(name)) {
      return;
    }
    if (PROXY_AUTHORIZATION.contentEqualsIgnoreCase(name)) {
      // What a filter writes here is forwarded, and the client's credentials must not go with it.
      headers.remove(name);
    }
    claimed.add(name);
    // A reserved header has no aliases left, and must survive a filter's removal of one.
    if (!ReservedHeaders.contains(name)) {
      Headers.removeIf(headers, other -> HeaderNameSet.areAlike(name, other) && !isClaimed(other));
    }
  }

  // Changing. The superclass leads every other overload to these.

  @Override
  public HttpHeaders add(String name, Object value) {
    claim(name);
    headers.add(name, value);
    return this;
  }

  @Override
  public HttpHeaders add(String name, Iterable<?> values) {
    claim(name);
    headers.add(name, values);
    return this;
  }

  @Override
  public HttpHeaders set(String name, Object value) {
    claim(name);
    headers.set(name, value);
    return this;
  }

  @Override
  public HttpHeaders set(String name, Iterable<?> values) {
    claim(name);
    headers.set(name, values);
    return this;
  }

  @Override
  public HttpHeaders remove(String name) {
    claim(name);
    headers.remove(name);
    return this;
  }

  @Override
  public HttpHeaders addInt(CharSequence name, int value) {
    return add(name, value);
  }

  @Override
  public HttpHeaders addShort(CharSequence name, short value) {
    return add(name, value);
  }

  @Override
  public HttpHeaders setInt(CharSequence name, int value) {
    return set(name, value);
  }

  @Override
  public HttpHeaders setShort(CharSequence name, short value) {
    return set(name, value);
  }

  @Override
  public HttpHeaders set(HttpHeaders others) {
    return others == this ? this : super.set(others);
  }

  @Override
  public HttpHeaders clear() {
    cleared = true;
    headers.clear();
    return this;
  }

  // Reading.

  @Override
  public @Nullable String get(String name) {
    return headers.get(name);
  }

  @Override
  public @Nullable String get(CharSequence name) {
    return headers.get(name);
  }

  @Override
  public List<String> getAll(String name) {
    return headers.getAll(name);
  }

  @Override
  public @Nullable Integer getInt(CharSequence name) {
    return headers.getInt(name);
  }

  @Override
  public int getInt(CharSequence name, int otherwise) {
    return headers.getInt(name, otherwise);
  }

  @Override
  public @Nullable Short getShort(CharSequence name) {
    return headers.getShort(name);
  }

  @Override
  public short getShort(CharSequence name, short otherwise) {
    return headers.getShort(name, otherwise);
  }

  @Override
  public @Nullable Long getTimeMillis(CharSequence name) {
    return headers.getTimeMillis(name);
  }

  @Override
  public long getTimeMillis(CharSequence name, long otherwise) {
    return headers.getTimeMillis(name, otherwise);
  }

  @Override
  public boolean contains(String name) {
    return headers.contains(name);
  }

  @Override
  public boolean contains(CharSequence name, CharSequence value, boolean ignoreCase) {
    return headers.contains(name, value, ignoreCase);
  }

  @Override
  public Iterator<String> valueStringIterator(CharSequence name) {
    return headers.valueStringIterator(name);
  }

  @Override
  public List<Map.Entry<String, String>> entries() {
    return headers.entries();
  }

  @Override
  @SuppressWarnings("deprecation") // deprecated, but abstract in HttpHeaders
  public Iterator<Map.Entry<String, String>> iterator() {
    return headers.iterator();
  }

  @Override
  public Iterator<Map.Entry<CharSequence, CharSequence>> iteratorCharSequence() {
    return headers.iteratorCharSequence();
  }

  @Override
  public Set<String> names() {
    return headers.names();
  }

  @Override
  public boolean isEmpty() {
    return headers.isEmpty();
  }

  @Override
  public int size() {
    return headers.size();
  }

  @Override
  public HttpHeaders copy() {
    return headers.copy();
  }
}
