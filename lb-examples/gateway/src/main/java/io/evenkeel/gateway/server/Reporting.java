package io.evenkeel.gateway.server;

import static java.util.stream.Collectors.toSet;

import io.evenkeel.gateway.admin.CompressedText;
import io.evenkeel.gateway.config.AccessLogPlan;
import io.evenkeel.gateway.config.GatewayPlan;
import io.evenkeel.gateway.config.ReportingPlan;
import io.evenkeel.gateway.config.RunningPool;
import io.evenkeel.gateway.log.AccessLog;
import io.evenkeel.gateway.log.ProcessLogEncoder;
import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.http.exchange.Filter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The meters and the logs, which follow one plan after another. Guarded by the gateway's lock. */
final class Reporting implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Reporting.class);
  private static final int QUEUE_BYTES = 8 << 20;

  /** 12 KiB that stay, and room to write them on a page. */
  private static final long METER_BYTES_PER_UPSTREAM = 24 << 10;

  private final AccessLog accessLog = new AccessLog(QUEUE_BYTES);
  private @Nullable AccessLogPlan logTarget;
  private volatile @Nullable GatewayMeters meters;

  /** Takes the plan, but only if its access log can be opened and the other step succeeds too. */
  <T> T applyWith(ReportingPlan plan, Supplier<T> step) {
    requireRoomForMeters(plan);
    AccessLogPlan target = plan.accessLog();
    OutputStream out = target == null ? null : open(target);
    T result;
    try {
      result = step.get();
    } catch (RuntimeException failure) {
      IOUtils.closeQuietly(out);
      throw failure;
    }
    logTarget = target;
    if (out == null) {
      accessLog.turnOff();
    } else {
      accessLog.switchTo(out);
    }
    ProcessLogEncoder.useJson(plan.jsonLog());
    if (!plan.meters()) {
      closeMeters();
    } else if (meters == null) {
      meters = new GatewayMeters(accessLog);
    }
    return result;
  }

  /** Running out in the middle of a reload would leave it half done. */
  private static void requireRoomForMeters(ReportingPlan plan) {
    long needed =
        plan.meters() && plan.perUpstream() ? plan.listedUpstreams() * METER_BYTES_PER_UPSTREAM : 0;
    if (needed > Runtime.getRuntime().maxMemory()) {
      throw new StartException(
          "meters for each of %d upstreams need a heap of %d MiB; raise java -Xmx, or set 'per-upstream: false'"
              .formatted(plan.listedUpstreams(), needed >> 20));
    }
  }

  /** For a reload that failed: whoever rotated the log cannot know that the file is wrong. */
  void reopenAccessLog() {
    if (logTarget != null) {
      try {
        accessLog.switchTo(open(logTarget));
      } catch (StartException failure) {
        LOG.error("The access log stays in the file that is open: {}", failure.getMessage());
      }
    }
  }

  private static OutputStream open(AccessLogPlan target) {
    try {
      return target.open();
    } catch (IOException failure) {
      throw new StartException(
          target.place() + ": cannot open the access log: " + failure.getMessage());
    }
  }

  void follow(GatewayPlan plan, Collection<RunningPool> pools, Collection<Port> ports) {
    GatewayMeters current = meters;
    if (current != null) {
      current.followPools(
          pools.stream().map(RunningPool::backend).collect(toSet()),
          plan.reporting().perUpstream());
      current.followCertificates(plan.certificates());
      current.retainListeners(ports.stream().map(Port::address).toList());
    }
  }

  List<Filter> filters() {
    return logTarget == null ? List.of() : logTarget.format().filters();
  }

  List<AccessListener> listenersFor(Port port) {
    List<AccessListener> listeners = new ArrayList<>();
    GatewayMeters current = meters;
    if (current != null) {
      listeners.add(current.listener(port.address()));
      listeners.add(current.failures.listener());
    }
    if (logTarget != null) {
      listeners.add(accessLog.listener(port.address(), logTarget.format()));
    }
    return listeners;
  }

  /** Needs no lock. The page is empty while the meters are off. */
  CompressedText scrape() {
    GatewayMeters current = meters;
    return CompressedText.of(current == null ? out -> {} : current::scrape);
  }

  private void closeMeters() {
    GatewayMeters current = meters;
    meters = null;
    if (current != null) {
      current.close();
    }
  }

  @Override
  public void close() {
    closeMeters();
    accessLog.close();
  }
}
