package io.evenkeel.gateway.server;

import static java.util.Objects.requireNonNull;

import io.evenkeel.gateway.admin.AdminServer;
import io.evenkeel.gateway.admin.Control;
import io.evenkeel.gateway.config.AdminPlan;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The admin listener, which follows one plan after another. Thread-safe. */
public final class AdminListener {
  private static final Logger LOG = LoggerFactory.getLogger(AdminListener.class);

  private final Control control;

  // Guarded by this.
  private AdminServer server;
  private @Nullable Port port;

  public AdminListener(Control control) {
    this.control = control;
    this.server = new AdminServer(control);
  }

  /** It takes the port that was bound for the plan; a worker has none, even if there is a plan. */
  public synchronized void follow(@Nullable AdminPlan plan, List<Port> oneOrNone) {
    Port next = oneOrNone.isEmpty() ? null : oneOrNone.get(0);
    if (next != port) {
      // Or clients of a public address would come under the laxer rules of a loopback one.
      server.retire();
      server = new AdminServer(control);
      port = next;
    }
    if (next != null) {
      server.open(requireNonNull(plan).token());
      next.serve(server);
      LOG.info("Admin on {}", next.address());
    }
  }

  /** Clients that keep a connection must ask the gateway that has taken over. */
  public synchronized void retire() {
    server.retire();
  }

  synchronized String address() {
    return requireNonNull(port, "there is no admin listener").address();
  }
}
