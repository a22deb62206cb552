package io.evenkeel.netty.internal.message;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.netty.handler.codec.DateFormatter;
import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collections;
import java.util.Date;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * {@link HttpHeaders} backed by {@link HeaderLines}. It behaves as {@code DefaultHttpHeaders} does,
 * validation included, but allocates for a header only when that is read. Not thread-safe.
 */
public final class IndexedHeaders extends HttpHeaders {
  private static final HeaderLines NONE = new HeaderLines(0, 0);

  private HeaderLines lines;
  private boolean borrowed;

  /**
   * {@code borrowed} says that the lines came from {@link HeaderLinesPool}, and can go back to it.
   */
  public IndexedHeaders(HeaderLines lines, boolean borrowed) {
    this.lines = lines;
    this.borrowed = borrowed;
  }

  HeaderLines lines() {
    return lines;
  }

  void keep() {
    giveBackFor(borrowed ? lines.copy() : lines);
  }

  /**
   * Returns borrowed lines to the pool. A stale reference to this object then finds no headers, and
   * never another message's.
   */
  void recycle() {
    giveBackFor(NONE);
  }

  private void giveBackFor(HeaderLines replacement) {
    if (borrowed) {
      borrowed = false;
      HeaderLinesPool.giveBack(lines);
      lines = replacement;
    }
  }

  // Reading.

  @Override
  public @Nullable String get(CharSequence name) {
    int line = lines.find(name, 0);
    return line < 0 ? null : lines.value(line);
  }

  @Override
  public @Nullable String get(String name) {
    return get((CharSequence) name);
  }

  @Override
  public List<String> getAll(CharSequence name) {
    List<String> values = new ArrayList<>(1);
    for (int line = -1; (line = lines.find(name, line + 1)) >= 0; ) {
      values.add(lines.value(line));
    }
    return values;
  }

  @Override
  public List<String> getAll(String name) {
    return getAll((CharSequence) name);
  }

  @Override
  public @Nullable Integer getInt(CharSequence name) {
    return parsed(name, Integer::valueOf);
  }

  @Override
  public int getInt(CharSequence name, int otherwise) {
    return requireNonNullElse(getInt(name), otherwise);
  }

  @Override
  public @Nullable Short getShort(CharSequence name) {
    return parsed(name, Short::valueOf);
  }

  @Override
  public short getShort(CharSequence name, short otherwise) {
    return requireNonNullElse(getShort(name), otherwise);
  }

  @Override
  public @Nullable Long getTimeMillis(CharSequence name) {
    String value = get(name);
    Date date = value == null ? null : DateFormatter.parseHttpDate(value);
    return date == null ? null : date.toInstant().toEpochMilli();
  }

  @Override
  public long getTimeMillis(CharSequence name, long otherwise) {
    return requireNonNullElse(getTimeMillis(name), otherwise);
  }

  private <T> @Nullable T parsed(CharSequence name, Function<String, T> parser) {
    String value = get(name);
    try {
      return value == null ? null : parser.apply(value);
    } catch (NumberFormatException malformed) {
      return null;
    }
  }

  @Override
  public boolean contains(CharSequence name) {
    return lines.find(name, 0) >= 0;
  }

  @Override
  public boolean contains(String name) {
    return contains((CharSequence) name);
  }

  @Override
  public boolean contains(CharSequence name, CharSequence value, boolean ignoreCase) {
    for (int line = -1; (line = lines.find(name, line + 1)) >= 0; ) {
      if (lines.valueIs(line, value, ignoreCase)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean contains(String name, String value, boolean ignoreCase) {
    return contains((CharSequence) name, value, ignoreCase);
  }

  @Override
  public boolean containsValue(CharSequence name, CharSequence value, boolean ignoreCase) {
    for (int line = -1; (line = lines.find(name, line + 1)) >= 0; ) {
      if (lines.valueLists(line, value, ignoreCase)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public List<Map.Entry<String, String>> entries() {
    List<Map.Entry<String, String>> entries = new ArrayList<>(lines.count());
    for (int line = 0; line < lines.count(); line++) {
      entries.add(Map.entry(lines.name(line), lines.value(line)));
    }
    return entries;
  }

  @Override
  @SuppressWarnings("deprecation") // deprecated, but abstract in HttpHeaders
  public Iterator<Map.Entry<String, String>> iterator() {
    return Collections.unmodifiableList(entries()).iterator();
  }

  @Override
  public Iterator<Map.Entry<CharSequence, CharSequence>> iteratorCharSequence() {
    List<Map.Entry<CharSequence, CharSequence>> entries = new ArrayList<>(lines.count());
    for (int line = 0; line < lines.count(); line++) {
      entries.add(Map.entry(lines.name(line), lines.value(line)));
    }
    return Collections.unmodifiableList(entries).iterator();
  }

  @Override
  public Set<String> names() {
    Set<String> names = new LinkedHashSet<>();
    for (int line = 0; line < lines.count(); line++) {
      names.add(lines.name(line));
    }
    return names;
  }

  @Override
  public boolean isEmpty() {
    return lines.count() == 0;
  }

  @Override
  public int size() {
    return lines.count();
  }

  @Override
  public HttpHeaders copy() {
    return new IndexedHeaders(lines.copy(), false);
  }

  // Changing.

  @Override
  public HttpHeaders add(CharSequence name, Object value) {
    return append(name, checked(name, value));
  }

  @Override
  public HttpHeaders add(String name, Object value) {
    return add((CharSequence) name, value);
  }

  @Override
  public HttpHeaders add(CharSequence name, Iterable<?> values) {
    values.forEach(value -> add(name, value));
    return this;
  }

  @Override
  public HttpHeaders add(String name, Iterable<?> values) {
    return add((CharSequence) name, values);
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
  public HttpHeaders set(CharSequence name, Object value) {
    CharSequence text = checked(name, value);
    remove(name);
    return append(name, text);
  }

  @Override
  public HttpHeaders set(String name, Object value) {
    return set((CharSequence) name, value);
  }

  @Override
  public HttpHeaders set(CharSequence name, Iterable<?> values) {
    return remove(name).add(name, values);
  }

  @Override
  public HttpHeaders set(String name, Iterable<?> values) {
    return set((CharSequence) name, values);
  }

  @Override
  public HttpHeaders set(HttpHeaders others) {
    return others == this ? this : super.set(others);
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
  public HttpHeaders remove(CharSequence name) {
    for (int line = 0; (line = lines.find(name, line)) >= 0; ) {
      lines.remove(line);
    }
    return this;
  }

  @Override
  public HttpHeaders remove(String name) {
    return remove((CharSequence) name);
  }

  @Override
  public HttpHeaders clear() {
    lines.startAt(0);
    return this;
  }

  /** Appends a header without validating it. */
  HttpHeaders append(CharSequence name, CharSequence value) {
    lines = lines == NONE ? NONE.copy() : lines;
    lines.append(name, value);
    return this;
  }

  private static CharSequence checked(CharSequence name, Object value) {
    CharSequence text = textOf(requireNonNull(value));
    DefaultHttpHeadersFactory rules = DefaultHttpHeadersFactory.headersFactory();
    rules.getNameValidator().validateName(name);
    rules.getValueValidator().validate(text);
    return text;
  }

  private static CharSequence textOf(Object value) {
    if (value instanceof CharSequence text) {
      return text;
    }
    if (value instanceof Calendar calendar) {
      return DateFormatter.format(calendar.getTime());
    }
    return value instanceof Date date ? DateFormatter.format(date) : value.toString();
  }
}
