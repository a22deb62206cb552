package io.evenkeel.gateway.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.evenkeel.gateway.exit.Exit;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** What each admin request gets. */
final class AdminRoutes {
  private static final String TEXT = "text/plain; charset=utf-8";
  private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";
  private static final List<String> READS = List.of("/", "/ready", "/status", "/metrics");
  private static final List<String> ACTIONS = List.of("/reload", "/drain", "/restore");

  /**
   * These say nothing of the configuration, and the page must load before it can ask for the token.
   */
  private static final List<String> PUBLIC = List.of("/", "/ready");

  private static final List<String> DRAIN_PARAMETERS = List.of("pool", "address", "keep-sessions");

  private final Control control;
  private final AdminGuard guard;

  AdminRoutes(Control control, AdminGuard guard) {
    this.control = control;
    this.guard = guard;
  }

  /** Never fails. */
  CompletionStage<HttpResponse> answer(HttpRequest request) {
    QueryStringDecoder target = new QueryStringDecoder(request.uri());
    FullHttpResponse refusal = refusal(request, target.rawPath());
    if (refusal != null) {
      return completedFuture(refusal);
    }
    int ifFailed = ACTIONS.contains(target.rawPath()) ? 400 : 503;
    return completedFuture(target)
        .thenCompose(this::serve)
        .whenComplete((response, failure) -> Exit.ifOutOfMemory(failure))
        .exceptionally(
            failure ->
                text(
                    ifFailed,
                    String.valueOf(requireNonNullElse(failure.getCause(), failure).getMessage())));
  }

  private @Nullable FullHttpResponse refusal(HttpRequest request, String path) {
    FullHttpResponse refusal = null;
    List<String> methods = ACTIONS.contains(path) ? List.of("POST") : List.of("GET", "HEAD");
    if (request.decoderResult().isFailure()) {
      refusal = text(400, "malformed request");
      HttpUtil.setKeepAlive(refusal, false);
    } else if (guard.isForeign(request.headers())) {
      refusal =
          text(403, "this is served only to its own page, under a loopback name or with a token");
    } else if (!READS.contains(path) && !ACTIONS.contains(path)) {
      refusal = text(404, "try GET " + READS + " or POST " + ACTIONS);
    } else if (!methods.contains(request.method().name())) {
      refusal = text(405, "use " + methods.get(0));
      refusal.headers().set(HttpHeaderNames.ALLOW, String.join(", ", methods));
    } else if (!PUBLIC.contains(path) && !guard.isAuthorised(request.headers())) {
      refusal = text(401, "send 'Authorization: Bearer TOKEN'");
      refusal.headers().set(HttpHeaderNames.WWW_AUTHENTICATE, "Bearer");
    }
    return refusal;
  }

  private CompletionStage<HttpResponse> serve(QueryStringDecoder target) {
    return switch (target.rawPath()) {
      case "/" -> completedFuture(page());
      case "/ready" ->
          control.isReady().thenApply(is -> is ? text(200, "ready") : text(503, "not ready"));
      case "/status" -> control.status().thenApply(json -> response(200, "application/json", json));
      case "/metrics" ->
          control
              .metrics()
              .thenApply(
                  page -> described(new StreamedResponse(page), PROMETHEUS_TEXT, page.length()));
      case "/reload" -> control.reload().thenApply(done -> text(200, "reloaded"));
      default ->
          control
              .apply(
                  new Drain(
                      parameter(target, "pool"), parameter(target, "address"), modeOf(target)))
              .thenApply(
                  found -> found ? text(200, "done") : text(404, "no such pool or upstream"));
    };
  }

  private static Drain.Mode modeOf(QueryStringDecoder target) {
    if (!DRAIN_PARAMETERS.containsAll(target.parameters().keySet())) {
      throw new IllegalArgumentException("the query may have only " + DRAIN_PARAMETERS);
    }
    if (target.rawPath().equals("/restore")) {
      return Drain.Mode.RESTORED;
    }
    return switch (target.parameters().containsKey("keep-sessions")
        ? parameter(target, "keep-sessions")
        : "false") {
      case "true", "" -> Drain.Mode.SESSIONS_ONLY;
      case "false" -> Drain.Mode.DRAINED;
      default -> throw new IllegalArgumentException("'keep-sessions' is true or false");
    };
  }

  private static String parameter(QueryStringDecoder target, String name) {
    List<String> values = target.parameters().getOrDefault(name, List.of());
    if (values.size() != 1) {
      throw new IllegalArgumentException("name one '" + name + "' in the query");
    }
    return values.get(0);
  }

  private static FullHttpResponse page() {
    FullHttpResponse page = response(200, "text/html; charset=utf-8", StatusPage.html());
    page.headers().set(HttpHeaderNames.CONTENT_SECURITY_POLICY, StatusPage.POLICY);
    return page;
  }

  private static FullHttpResponse text(int status, String line) {
    return response(status, TEXT, (line + "\n").getBytes(UTF_8));
  }

  private static FullHttpResponse response(int status, String type, byte[] body) {
    FullHttpResponse response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(status), Unpooled.wrappedBuffer(body));
    return described(response, type, body.length);
  }

  private static <R extends HttpResponse> R described(R response, String type, long length) {
    response
        .headers()
        .set(HttpHeaderNames.CONTENT_TYPE, type)
        .set(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_STORE)
        .set("x-content-type-options", "nosniff")
        .set("cross-origin-resource-policy", "same-origin")
        .set(HttpHeaderNames.CONTENT_LENGTH, length);
    return response;
  }
}
