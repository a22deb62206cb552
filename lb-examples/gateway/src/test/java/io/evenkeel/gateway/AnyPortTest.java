package io.evenkeel.gateway;

import static io.evenkeel.netty.testing.Waits.get;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.gateway.config.ConfigFile;
import io.evenkeel.gateway.server.Gateway;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.transport.Transport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Port 0 gives no address to know a listener by across a reload. */
class AnyPortTest {
  private static final String LISTENER = "- {bind: '127.0.0.1:0', filters: [respond]}\n";

  @RegisterExtension final Rig rig = new Rig();
  private volatile int listeners = 1;

  @Test
  void theAdminListenerKeepsItsPortAsListenersComeAndGo() {
    Gateway gateway =
        rig.own(Gateway.start(() -> ConfigFile.parseYaml("file", file()), Transport.best(), 1));
    String admin = gateway.adminAddress();

    for (int count : new int[] {2, 1}) {
      listeners = count;
      get(gateway.reload());
      assertThat(gateway.adminAddress()).isEqualTo(admin);
    }
  }

  private String file() {
    return "admin: {bind: '127.0.0.1:0'}\npools: {}\nlisteners:\n" + LISTENER.repeat(listeners);
  }
}
