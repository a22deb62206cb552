package io.evenkeel.netty.internal.body;

import static java.util.Objects.requireNonNull;

import io.evenkeel.core.internal.Text;
import io.evenkeel.netty.http.exchange.BodyTransformer;
import io.evenkeel.netty.internal.memory.HeldBytes;
import io.evenkeel.netty.internal.memory.Pressure;
import io.evenkeel.netty.internal.message.Framing;
import io.evenkeel.netty.internal.message.Grpc;
import io.evenkeel.netty.internal.message.Headers;
import io.evenkeel.netty.internal.message.ProxyError;
import io.evenkeel.netty.internal.message.Refusal;
import io.evenkeel.netty.internal.message.Statuses;
import io.evenkeel.netty.internal.stream.ServerStream;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes one response through the filters' steps, from the last in the list to the first. A step
 * that reads the whole body holds the head, and the remaining steps, until the body has come.
 *
 * <p>A step that fails is taken off the list, and so are all steps on the body. The caller must
 * then replace the response with an error response, to which the others are applied.
 */
public final class ResponseFilters {
  private static final Logger LOG = LoggerFactory.getLogger(ResponseFilters.class);

  /** What the response is, as far as its body goes. */
  private enum Kind {
    WITH_BODY,
    /** A response to HEAD, whose headers must be those that GET would get. */
    DESCRIBES_BODY,
    WITHOUT_BODY
  }

  private final List<ResponseStep> steps;
  private final HttpRequest request;
  private final HttpResponse head;
  private final ServerStream client;
  private final String route;
  private final boolean fromUpstream;
  private final Kind kind;
  private final List<Transformation> transformations = new ArrayList<>(0);
  private final HeldBytes held = new HeldBytes();

  private Framing framing;
  private int next;
  private ResponseStep.@Nullable ReadBody reading;
  private boolean touchesBody;

  private ResponseFilters(
      List<ResponseStep> steps,
      HttpRequest request,
      HttpResponse head,
      ServerStream client,
      String route,
      boolean hasBody) {
    this.steps = steps;
    this.request = request;
    this.head = head;
    this.client = client;
    this.route = route;
    this.fromUpstream = !(head instanceof FullHttpResponse);
    this.framing = Framing.of(head.headers());
    this.next = steps.size() - 1;
    // A gRPC error is a head alone, and must stay one.
    if (!Statuses.allowsContent(head.status().code())
        || (!hasBody && Grpc.isGrpc(head.headers()))) {
      kind = Kind.WITHOUT_BODY;
    } else {
      kind =
          fromUpstream && request.method().equals(HttpMethod.HEAD)
              ? Kind.DESCRIBES_BODY
              : Kind.WITH_BODY;
    }
    Headers.keep(head.headers());
  }

  /** Runs the steps on an upstream's head. Returns null if none of them wants the body. */
  public static @Nullable ResponseFilters start(
      List<ResponseStep> steps,
      HttpRequest request,
      HttpResponse head,
      boolean hasBody,
      ServerStream client,
      String route)
      throws Refusal {
    ResponseFilters filters = new ResponseFilters(steps, request, head, client, route, hasBody);
    filters.advance();
    return filters.touchesBody ? filters : null;
  }

  /** Runs the steps on a response that no upstream made. The result takes its place. */
  public static FullHttpResponse applyTo(
      FullHttpResponse response,
      List<ResponseStep> steps,
      HttpRequest request,
      ServerStream client,
      String route)
      throws Refusal {
    HttpUtil.setContentLength(response, response.content().readableBytes());
    ResponseFilters filters = new ResponseFilters(steps, request, response, client, route, true);
    try {
      filters.advance();
      if (!filters.touchesBody) {
        return response.retain();
      }
      HttpContent body = filters.apply(new DefaultLastHttpContent(response.content().retain()));
      return response.replace(requireNonNull(body).content());
    } finally {
      filters.close();
      response.release();
    }
  }

  public HttpResponse head() {
    return head;
  }

  /** Whether the head must wait, because steps remain that need the whole body. */
  public boolean holdsHead() {
    return reading != null;
  }

  /** Takes and releases a piece of the body. Returns what the client should get, if anything. */
  public @Nullable HttpContent apply(HttpContent piece) throws Refusal {
    try {
      HttpContent result = Transformation.applyAll(transformations, piece);
      while (result != null && reading != null) {
        result = collect(result, reading);
      }
      return result;
    } catch (Refusal refusal) {
      dropBodySteps();
      throw refusal;
    }
  }

  private @Nullable HttpContent collect(HttpContent piece, ResponseStep.ReadBody step)
      throws Refusal {
    try {
      requireWithinLimit((long) held.size() + piece.content().readableBytes(), step);
      held.add(piece.content());
    } finally {
      piece.release();
    }
    if (!(piece instanceof LastHttpContent last)) {
      return null;
    }
    Transformation.closeAll(transformations);
    reading = null;
    WholeBody body =
        new WholeBody(
            new DefaultLastHttpContent(held.take(), last.trailingHeaders()),
            head.headers(),
            ChangedContent::inResponse);
    run(step, () -> step.then().accept(head, body));
    LastHttpContent whole = body.content();
    reframe(Framing.ofWhole(whole));
    advance();
    return Transformation.applyAll(transformations, whole);
  }

  private static void requireWithinLimit(long size, ResponseStep.ReadBody step) throws Refusal {
    if (size > step.limit()) {
      throw new Refusal(ProxyError.RESPONSE_TOO_LARGE, "the response is too large for a filter");
    }
  }

  /** Runs steps until one needs the whole body, or none is left. */
  private void advance() throws Refusal {
    while (reading == null && next >= 0) {
      ResponseStep step = steps.get(next--);
      run(step, () -> begin(step));
    }
    if (reading == null) {
      framing.restore(head.headers());
    } else if (framing.announced() > reading.limit()) {
      dropBodySteps();
      requireWithinLimit(framing.announced(), reading);
    }
  }

  private void run(ResponseStep step, Runnable filtersCode) throws Refusal {
    HttpResponseStatus before = head.status();
    try {
      filtersCode.run();
      requireSameFraming(before, head.status());
    } catch (RuntimeException | Error failure) {
      LOG.warn("A filter failed on a response of route {}", route, failure);
      steps.remove(step);
      dropBodySteps();
      throw new Refusal(ProxyError.INTERNAL, "");
    }
  }

  private static void requireSameFraming(HttpResponseStatus before, HttpResponseStatus after) {
    if (!after.equals(before)
        && !(Statuses.allowsContent(before.code()) && Statuses.allowsContent(after.code()))) {
      throw new IllegalStateException("status " + before + " is framed unlike " + after);
    }
  }

  private void begin(ResponseStep step) {
    if (step instanceof ResponseStep.ChangeHead onHead) {
      onHead.change().accept(head);
    } else if (kind == Kind.WITHOUT_BODY) {
      if (head.status().code() == 304) {
        reframe(new Framing(null, null, null)); // the length that it states may be the old one
        if (ChangedContent.isHeldWeakly(head.headers(), request.headers())) {
          ChangedContent.inResponse(head.headers());
        }
      }
    } else if (step instanceof ResponseStep.TransformBody transform) {
      if (transform.isEncoding() ? !client.ledger().isAt(Pressure.NO_REPLAY) : fromUpstream) {
        String coding = head.headers().get(HttpHeaderNames.CONTENT_ENCODING);
        BodyTransformer transformer = transform.choice().apply(head);
        beginTransforming(transformer);
        // A transformer that changes the header has said that it knows of the coding.
        if (transformer != null
            && Objects.equals(coding, head.headers().get(HttpHeaderNames.CONTENT_ENCODING))) {
          requirePlainBody();
        }
      }
    } else if (step instanceof ResponseStep.ReadBody read
        && fromUpstream
        && read.which().test(head)) {
      requirePlainBody();
      beginReading(read);
    }
  }

  /**
   * A filter that took compressed bytes for text would corrupt them, or let through what it hides.
   */
  private void requirePlainBody() {
    String coding = head.headers().get(HttpHeaderNames.CONTENT_ENCODING, "identity");
    if (!coding.equalsIgnoreCase("identity")) {
      throw new IllegalStateException(
          "the upstream was asked for a plain body, but encoded it as " + Text.quoted(coding));
    }
  }

  private void beginTransforming(@Nullable BodyTransformer transformer) {
    if (transformer == null) {
      return;
    }
    if (kind == Kind.WITH_BODY) {
      touchesBody = true;
      transformations.add(
          new Transformation(
              transformer,
              client.channel().alloc(),
              ChangedContent::inResponse,
              ProxyError.RESPONSE_TOO_LARGE));
    } else {
      Transformation.close(transformer);
    }
    ChangedContent.inResponse(head.headers());
    reframe(Framing.CHUNKED);
  }

  private void beginReading(ResponseStep.ReadBody step) {
    if (kind == Kind.WITH_BODY) {
      touchesBody = true;
      reading = step;
    } else {
      ChangedContent.inResponse(head.headers());
      reframe(Framing.CHUNKED);
    }
  }

  private void reframe(Framing changed) {
    framing = new Framing(changed.length(), changed.coding(), framing.upgrade());
    framing.restore(head.headers());
  }

  private void dropBodySteps() {
    steps.removeIf(step -> !(step instanceof ResponseStep.ChangeHead));
    close();
  }

  public long footprint() {
    return held.footprint() + Transformation.footprintOf(transformations);
  }

  /** Releases all that is held. It may be called more than once. */
  public void close() {
    held.release();
    Transformation.closeAll(transformations);
  }
}
