package io.evenkeel.benchmarks.soak.traffic;

import io.evenkeel.benchmarks.soak.origin.Order;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import javax.net.ssl.SSLContext;

/** Speaks HTTP/1.1 or HTTP/2, on connections that it keeps. */
record WebClient(String name, URI base, HttpClient http) implements Client {
  static WebClient http1(String address) {
    HttpClient http = direct().version(HttpClient.Version.HTTP_1_1).build();
    return new WebClient("HTTP/1.1", URI.create("http://" + address), http);
  }

  static WebClient http2(String address, SSLContext tls) {
    HttpClient http = direct().version(HttpClient.Version.HTTP_2).sslContext(tls).build();
    return new WebClient("HTTP/2, TLS", URI.create("https://" + address), http);
  }

  private static HttpClient.Builder direct() {
    return HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY);
  }

  @Override
  public boolean isRelayed() {
    return false;
  }

  @Override
  public Verdict run(Errand errand) throws IOException, InterruptedException {
    Order order = errand.order();
    HttpRequest.Builder request = HttpRequest.newBuilder(base.resolve(order.path()));
    if (order.upload() > 0) {
      // A PUT may be sent again from the gateway's copy; a POST may not.
      request.method(order.download() % 2 == 0 ? "PUT" : "POST", upload(errand));
    }
    HttpResponse<InputStream> response;
    try {
      response = http.send(request.build(), BodyHandlers.ofInputStream());
    } catch (IOException broken) {
      return errand.abandonsUpload() ? Verdict.ABANDONED : Verdict.ABORTED;
    }
    try (InputStream body = response.body()) {
      if (response.version() != http.version()) {
        return Verdict.WRONG;
      }
      int status = response.statusCode();
      return status == 200 ? errand.judge(body) : Verdict.ofStatus(status);
    }
  }

  private static BodyPublisher upload(Errand errand) {
    Order order = errand.order();
    BodyPublisher unsized =
        BodyPublishers.ofInputStream(
            () -> errand.abandons() ? failingHalfWay(order) : order.uploadBody());
    return order.upload() % 2 == 0
        ? unsized
        : BodyPublishers.fromPublisher(unsized, order.upload());
  }

  private static InputStream failingHalfWay(Order order) {
    return new FilterInputStream(order.uploadBody()) {
      private int left = order.upload() / 2;

      @Override
      public int read(byte[] into, int from, int most) throws IOException {
        if (left == 0) {
          throw new IOException("abandoned");
        }
        int count = super.read(into, from, Math.min(most, left));
        left -= count;
        return count;
      }
    };
  }
}
