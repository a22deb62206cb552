package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.H2Wire.client;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The set-up for HTTP/2 clients before an HTTP/1.1 upstream. */
abstract class Http2ClientFixture {
  @RegisterExtension final Rig rig = new Rig().onSeveralLoops();
  final Origin origin = rig.origin();
  final UpstreamPool pool = rig.pool(origin.upstream());
  final HttpProxy.Builder settings = HttpProxy.builder().pool(pool);
  HttpProxy proxy;

  H2Wire start(int... h2Settings) {
    proxy = settings.build();
    return client(rig.connect(rig.serve(proxy.initializer())), h2Settings);
  }

  Wire arrival() {
    Wire far = origin.accept();
    far.readHead();
    return far;
  }
}
