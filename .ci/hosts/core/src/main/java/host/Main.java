package host;

import io.evenkeel.core.pool.Lease;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;

/** Leases the upstream that it is given, and prints its home page. */
public final class Main {
  public static void main(String[] args) throws IOException {
    try (UpstreamPool pool =
            UpstreamPool.builder("app").upstreams(List.of(Upstream.of(args[0]))).build();
        Lease lease = pool.tryAcquire().orElseThrow();
        InputStream page =
            URI.create("http://" + lease.upstream().authority() + "/").toURL().openStream()) {
      System.out.write(page.readAllBytes());
      System.out.flush();
      lease.complete(Outcome.SUCCESS);
    }
  }
}
