package io.evenkeel.gateway.server;

import io.evenkeel.gateway.admin.Control;
import io.evenkeel.gateway.admin.Drain;
import io.evenkeel.gateway.config.GatewayPlan;
import java.util.List;

/** A running gateway, with or without workers, as a take-over sees it. Its methods block. */
public interface Replaceable extends Control {
  GatewayPlan plan();

  /** The action runs after each reload that succeeded. */
  void onReload(Runnable action);

  /** Offers its listening sockets, and goes on serving. */
  List<Loan> lend();

  void endLoans();

  List<Drain> drains();

  /** Waits for the first probes, and then accepts on the sockets that it has inherited. */
  void acceptOnceReady();

  /** Stops accepting, since another gateway does. The drain that follows then has no delay. */
  void retire();
}
