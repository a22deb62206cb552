package host;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.jdk.BalancedHttpClient;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;

/** Prints the home page of the upstream that it is given. */
public final class Main {
  public static void main(String[] args) throws Exception {
    UpstreamPool pool =
        UpstreamPool.builder("app").upstreams(List.of(Upstream.of(args[0]))).build();
    HttpClient http = BalancedHttpClient.of(HttpClient.newHttpClient(), pool);
    System.out.print(
        http.send(
                HttpRequest.newBuilder(URI.create("http://app/")).build(), BodyHandlers.ofString())
            .body());
  }
}
