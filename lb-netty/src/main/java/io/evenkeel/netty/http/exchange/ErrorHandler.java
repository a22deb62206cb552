package io.evenkeel.netty.http.exchange;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Checks;
import io.evenkeel.netty.internal.message.HttpSyntax;

/**
 * Shapes the error responses of a proxy.
 *
 * <pre>{@code
 * HttpProxy.builder().errors(error ->
 *     error.setBody("application/json", "{\"error\": \"" + error.cause() + "\"}"));
 * }</pre>
 */
@FunctionalInterface
public interface ErrorHandler {
  /**
   * Called on the client's event loop, so it must not block, and on several loops at once. If it
   * throws, the client gets the usual response.
   */
  void shape(ErrorResponse error);

  /**
   * Gives every error this body, in which {@code {status}}, {@code {error}} and {@code
   * {request-id}} stand for the status code, the {@linkplain ErrorResponse#cause() cause} and the
   * request's id, if it has one. None of them holds a character that JSON or HTML would have to
   * escape. Other braces stay text.
   */
  static ErrorHandler template(String contentType, String body) {
    HttpSyntax.headerValue(Checks.notBlank("the content type", contentType));
    requireNonNull(body);
    return error -> {
      String id = error.exchange().flatMap(it -> it.attribute(Exchange.REQUEST_ID)).orElse("");
      error.setBody(
          contentType,
          body.replace("{status}", error.status().codeAsText())
              .replace("{error}", error.cause())
              .replace("{request-id}", id.replaceAll("[^\\w.:+=/@-]", "_")));
    };
  }
}
