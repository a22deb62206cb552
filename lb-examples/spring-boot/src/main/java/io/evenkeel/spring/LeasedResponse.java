package io.evenkeel.spring;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.upstream.Outcome;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpTimeoutException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.client.ClientHttpResponse;

/** Holds a lease until the response is closed, since a body that is still coming is load too. */
final class LeasedResponse implements ClientHttpResponse {
  private final ClientHttpResponse response;
  private final Lease lease;
  private final Outcome verdict;
  private final long deadline;

  /** The deadline is the {@link System#nanoTime} from which the read timeout may cut the body. */
  LeasedResponse(ClientHttpResponse response, Lease lease, long deadline) throws IOException {
    this.response = response;
    this.lease = lease;
    this.deadline = deadline;
    verdict = Outcome.ofHttpStatus(response.getStatusCode().value());
    if (verdict == Outcome.SUCCESS) {
      lease.responded();
    }
  }

  /** What a failure of the JDK's client, on the calling thread, says of the upstream. */
  static Outcome outcomeOf(IOException failure) {
    if (Thread.currentThread().isInterrupted()) {
      return Outcome.CANCELLED;
    }
    boolean silent =
        failure instanceof HttpTimeoutException
            && !(failure instanceof HttpConnectTimeoutException);
    return silent ? Outcome.TIMEOUT : Outcome.FAILURE;
  }

  @Override
  public InputStream getBody() throws IOException {
    return new FilterInputStream(response.getBody()) {
      @Override
      public int read() throws IOException {
        try {
          return in.read();
        } catch (IOException failure) {
          throw counted(failure);
        }
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        try {
          return in.read(bytes, offset, length);
        } catch (IOException failure) {
          throw counted(failure);
        }
      }
    };
  }

  private IOException counted(IOException failure) {
    // Spring times a body out by closing its stream, which reads like a broken connection.
    Outcome outcome = outcomeOf(failure);
    boolean late = outcome == Outcome.FAILURE && System.nanoTime() - deadline >= 0;
    // A body without a length may be an event stream, which is free to be quiet.
    Outcome ifLate = getHeaders().getContentLength() < 0 ? Outcome.CANCELLED : Outcome.TIMEOUT;
    lease.complete(late || outcome == Outcome.TIMEOUT ? ifLate : outcome);
    return failure;
  }

  @Override
  public void close() {
    try {
      response.close();
    } finally {
      lease.complete(verdict);
    }
  }

  @Override
  public HttpStatusCode getStatusCode() throws IOException {
    return response.getStatusCode();
  }

  @Override
  public String getStatusText() throws IOException {
    return response.getStatusText();
  }

  @Override
  public HttpHeaders getHeaders() {
    return response.getHeaders();
  }
}
