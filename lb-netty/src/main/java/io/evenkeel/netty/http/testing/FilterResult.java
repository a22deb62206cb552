package io.evenkeel.netty.http.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.netty.access.Access;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What came of a request that a {@code FilterTester} sent. Its messages need no release. Not
 * thread-safe.
 */
public final class FilterResult {
  private final FullHttpResponse response;
  private final @Nullable FullHttpRequest forwarded;
  private final Access access;

  FilterResult(FullHttpResponse response, @Nullable FullHttpRequest forwarded, Access access) {
    this.response = response;
    this.forwarded = forwarded;
    this.access = access;
  }

  /** The response as the client got it. */
  public FullHttpResponse response() {
    return response;
  }

  /** The response's status code. */
  public int status() {
    return response.status().code();
  }

  /** The response's body, read as UTF-8. */
  public String text() {
    return response.content().toString(UTF_8);
  }

  /** The request as the upstream got it, or empty if it got none. */
  public Optional<FullHttpRequest> forwarded() {
    return Optional.ofNullable(forwarded);
  }

  /**
   * What an access listener was told, with the exchange's attributes and the word for a failure.
   */
  public Access access() {
    return access;
  }
}
