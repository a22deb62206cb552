package io.evenkeel.netty.internal.body;

import io.evenkeel.netty.http.exchange.Body;
import io.evenkeel.netty.http.exchange.BodyTransformer;
import io.netty.handler.codec.http.HttpResponse;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One thing that a filter has asked to do to the response. */
public sealed interface ResponseStep {
  record ChangeHead(Consumer<HttpResponse> change) implements ResponseStep {}

  record ReadBody(int limit, Predicate<HttpResponse> which, BiConsumer<HttpResponse, Body> then)
      implements ResponseStep {}

  /** An encoding is optional, and applies also to a response that no upstream made. */
  record TransformBody(Function<HttpResponse, @Nullable BodyTransformer> choice, boolean isEncoding)
      implements ResponseStep {}
}
