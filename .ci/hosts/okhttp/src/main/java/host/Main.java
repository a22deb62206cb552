package host;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.okhttp.BalancingInterceptor;
import java.io.IOException;
import java.util.List;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** Prints the home page of the upstream that it is given. */
public final class Main {
  public static void main(String[] args) throws IOException {
    UpstreamPool pool =
        UpstreamPool.builder("app").upstreams(List.of(Upstream.of(args[0]))).build();
    OkHttpClient http =
        new OkHttpClient.Builder().addInterceptor(BalancingInterceptor.of(pool)).build();
    try (Response response =
        http.newCall(new Request.Builder().url("http://app/").build()).execute()) {
      System.out.print(response.body().string());
    }
  }
}
