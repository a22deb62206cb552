package io.evenkeel.gateway.config;

import io.evenkeel.netty.http.exchange.RequestKey;
import io.evenkeel.netty.http.filter.Template;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads {@code client-address}, or one of {@code {header: NAME}}, a cookie, a query parameter and a
 * template.
 */
final class RequestKeys {
  private RequestKeys() {}

  static RequestKey of(Value value) {
    if (value instanceof Value.Scalar) {
      if (!value.text().equals("client-address")) {
        throw value.error(
            "a key is client-address, {header: NAME}, {cookie: NAME}, {query: NAME} or {template: TEXT}");
      }
      return RequestKey.clientAddress();
    }
    List<RequestKey> keys = new ArrayList<>();
    value
        .section("header", "cookie", "query", "template")
        .set("header", Value::text, name -> keys.add(RequestKey.header(name)))
        .set("cookie", Value::text, name -> keys.add(RequestKey.cookie(name)))
        .set("query", Value::text, name -> keys.add(RequestKey.query(name)))
        .set("template", RequestKeys::template, keys::add);
    if (keys.size() != 1) {
      throw value.error("a key takes exactly one of 'header', 'cookie', 'query' and 'template'");
    }
    return keys.get(0);
  }

  private static Template template(Value value) {
    Template template = Template.parse(value.text());
    if (template.isConstant()) {
      throw value.error(
          "this has no placeholder, such as {jwt.sub}, so all requests would have one key");
    }
    return template;
  }
}
