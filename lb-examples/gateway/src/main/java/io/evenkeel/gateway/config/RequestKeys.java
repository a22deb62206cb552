package io.evenkeel.gateway.config;

import io.evenkeel.netty.http.exchange.RequestKey;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads {@code client-address}, or one of {@code {header: NAME}}, a cookie and a query parameter.
 */
final class RequestKeys {
  private RequestKeys() {}

  static RequestKey of(Value value) {
    if (value instanceof Value.Scalar) {
      if (!value.text().equals("client-address")) {
        throw value.error(
            "a key is client-address, {header: NAME}, {cookie: NAME} or {query: NAME}");
      }
      return RequestKey.clientAddress();
    }
    List<RequestKey> keys = new ArrayList<>();
    value
        .section("header", "cookie", "query")
        .set("header", Value::text, name -> keys.add(RequestKey.header(name)))
        .set("cookie", Value::text, name -> keys.add(RequestKey.cookie(name)))
        .set("query", Value::text, name -> keys.add(RequestKey.query(name)));
    if (keys.size() != 1) {
      throw value.error("a key takes exactly one of 'header', 'cookie' and 'query'");
    }
    return keys.get(0);
  }
}
