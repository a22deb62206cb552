package io.evenkeel.gateway.config;

import io.evenkeel.netty.http.exchange.Filter;
import io.evenkeel.netty.http.filter.Compression;
import io.evenkeel.netty.http.filter.Cors;
import io.evenkeel.netty.http.filter.Filters;
import io.evenkeel.netty.http.filter.StickySessions;
import io.evenkeel.netty.http.filter.Template;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Reads the settings of the filters that need no pool and keep no state. */
final class BuiltInFilters {
  static final Map<String, Function<Value, List<Filter>>> BY_NAME =
      Map.ofEntries(
          Map.entry("request-headers", BuiltInFilters::requestHeaders),
          Map.entry("response-headers", BuiltInFilters::responseHeaders),
          one("strip-prefix", value -> Filters.stripPrefix(value.text())),
          one("rewrite-prefix", BuiltInFilters::rewritePrefix),
          one("rewrite", BuiltInFilters::rewrite),
          one("rewrite-host", value -> Filters.rewriteHost(value.text())),
          one("redirect", BuiltInFilters::redirect),
          one("respond", BuiltInFilters::respond),
          one("request-id", BuiltInFilters::requestId),
          one("max-body-size", BuiltInFilters::maxBodySize),
          one("sticky", BuiltInFilters::sticky),
          one("compress", BuiltInFilters::compress),
          one("cors", BuiltInFilters::cors));

  private BuiltInFilters() {}

  private static Map.Entry<String, Function<Value, List<Filter>>> one(
      String name, Function<Value, Filter> reader) {
    return Map.entry(name, reader.andThen(List::of));
  }

  private static List<Filter> requestHeaders(Value value) {
    return headers(
        value,
        Filters::removeRequestHeader,
        templated(Filters::setRequestHeader, Filters::setRequestHeader),
        templated(Filters::addRequestHeader, Filters::addRequestHeader));
  }

  private static List<Filter> responseHeaders(Value value) {
    List<Filter> filters =
        headers(
            value,
            Filters::removeResponseHeader,
            templated(Filters::setResponseHeader, Filters::setResponseHeader),
            templated(Filters::addResponseHeader, Filters::addResponseHeader));
    Collections.reverse(filters); // changes to a response run last first
    return filters;
  }

  private static BiFunction<String, String, Filter> templated(
      BiFunction<String, String, Filter> plain, BiFunction<String, Template, Filter> filled) {
    return (name, text) -> {
      Template template = Template.parse(text);
      return template.isConstant() ? plain.apply(name, text) : filled.apply(name, template);
    };
  }

  private static List<Filter> headers(
      Value value,
      Function<String, Filter> remove,
      BiFunction<String, String, Filter> set,
      BiFunction<String, String, Filter> add) {
    Section section = value.section("remove", "set", "add");
    List<Filter> filters = new ArrayList<>();
    section
        .list("remove")
        .forEach(name -> filters.add(name.blame(() -> remove.apply(name.text()))));
    for (String key : List.of("set", "add")) {
      for (Value.Field field : section.optional(key).map(Value::entries).orElse(List.of())) {
        Value text = field.value();
        ForeignVariables.warnOf(text);
        filters.add(
            text.blame(() -> (key.equals("set") ? set : add).apply(field.key(), text.rawText())));
      }
    }
    return filters;
  }

  private static Filter maxBodySize(Value limit) {
    if (limit.size() == 0) {
      limit.warn("0 refuses every body; for no limit, leave the filter out");
    }
    return Filters.maxBodySize(limit.size());
  }

  private static Filter requestId(Value field) {
    return Filters.requestId(
        field.isBlank() ? "x-request-id" : field.textOtherThanFlag("a field's name, or nothing"));
  }

  private static Filter rewritePrefix(Value value) {
    Section section = value.section("from", "to");
    return Filters.rewritePrefix(section.required("from").text(), section.required("to").text());
  }

  private static Filter redirect(Value value) {
    Section section = value.section("location", "status");
    return Filters.redirect(
        section.optional("status").map(Value::integer).orElse(302),
        ForeignVariables.warnOf(section.required("location")).text());
  }

  private static Filter respond(Value value) {
    Section section = value.section("status", "content-type", "body");
    return Filters.respond(
        section.optional("status").map(Value::integer).orElse(200),
        section.optional("content-type").map(Value::text).orElse("text/plain; charset=utf-8"),
        section.optional("body").map(Value::rawText).orElse(""));
  }

  private static Filter sticky(Value value) {
    Section section = value.section("secret", "cookie", "path", "max-age");
    Value secret = section.required("secret");
    StickySessions.Builder sticky = secret.blame(() -> StickySessions.builder(secret.secret()));
    section
        .set("cookie", Value::text, sticky::cookie)
        .set("path", Value::text, sticky::path)
        .set("max-age", Value::duration, sticky::maxAge);
    return sticky.build();
  }

  private static Filter rewrite(Value value) {
    if (value instanceof Value.Scalar) {
      return Filters.rewritePath(value.text());
    }
    Section section = value.section("path", "path-regex", "to");
    String to = section.required("to").text();
    if (section.has("path")) {
      section.forbid("cannot go with 'path'", "path-regex");
      return Filters.rewritePath(section.required("path").text(), to);
    }
    return section.has("path-regex")
        ? Filters.rewritePathRegex(section.required("path-regex").text(), to)
        : Filters.rewritePath(to);
  }

  private static Filter compress(Value value) {
    Compression.Builder compression = Compression.builder();
    value
        .section("types", "min-size")
        .set("types", Value::texts, compression::types)
        .set("min-size", Value::size, compression::minSize);
    return compression.build();
  }

  private static Filter cors(Value value) {
    Section section =
        value.section("origins", "methods", "headers", "expose-headers", "credentials", "max-age");
    Value origins = section.required("origins");
    Cors.Builder cors = origins.blame(() -> Cors.builder(origins.texts()));
    section
        .set("methods", Value::texts, cors::methods)
        .set("headers", Value::texts, cors::headers)
        .set("expose-headers", Value::texts, cors::exposeHeaders)
        .set("credentials", Value::flag, cors::credentials)
        .set("max-age", Value::duration, cors::maxAge);
    return cors.build();
  }
}
