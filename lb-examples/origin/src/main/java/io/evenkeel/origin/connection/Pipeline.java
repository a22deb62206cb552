package io.evenkeel.origin.connection;

import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;

import io.evenkeel.origin.http.Handler;
import io.evenkeel.origin.http.Refusal;
import io.evenkeel.origin.http.Request;
import io.evenkeel.origin.http.Response;
import io.evenkeel.origin.stage.Stage;
import io.evenkeel.origin.stage.StageStatus;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The four stages. Each method below is one of them, and ends by handing its connection on.
 *
 * <pre>
 * accept → [queue] parse → [queue] handle → [queue] reply
 *             ↑      ↓                         ↑      ↓
 *          awaiting input  ←──── keep-alive ── awaiting room
 * </pre>
 */
public final class Pipeline implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);
  private static final List<String> STATUS_PATH = List.of("-", "stages");
  private static final long ACCEPT_PAUSE_MILLIS = 20;

  /** These two stages never wait for a client, so more threads would only queue for a core. */
  private static final int IO_THREADS = Math.max(2, Runtime.getRuntime().availableProcessors());

  private record Call(Connection connection, Request request) {}

  private interface Step {
    void run() throws IOException, InterruptedException;
  }

  private final ServerSocketChannel listener;
  private final Limits limits;
  private final Handler handler;
  private final Clients clients;
  private final Thread accept = new Thread(this::acceptAll, "origin-accept");
  private final Stage<Connection> parse;
  private final Stage<Call> handle;
  private final Stage<Connection> reply;
  private final Parking awaitingInput;
  private final Parking awaitingRoom;
  private boolean acceptFailing; // The accept thread's own.

  /** It takes the listener over. */
  public Pipeline(ServerSocketChannel listener, Limits limits, Handler handler) throws IOException {
    this.listener = listener;
    this.limits = limits;
    this.handler = handler;
    // JDK 17 needs descriptors for its first close, and if it finds none can never close again.
    SocketChannel.open().close();
    clients = new Clients(limits.memory());
    parse = stage("parse", IO_THREADS, client -> orClose(client, () -> parse(client)));
    handle =
        stage("handle", limits.handlers(), call -> orClose(call.connection(), () -> handle(call)));
    reply = stage("reply", IO_THREADS, client -> orClose(client, () -> reply(client)));
    awaitingInput = new Parking("awaiting-input", OP_READ, parse);
    awaitingRoom = new Parking("awaiting-room", OP_WRITE, reply);
  }

  private <T> Stage<T> stage(String name, int maxThreads, Stage.Work<T> work) {
    return new Stage<>(name, limits.queue(), maxThreads, limits.threadIdle(), work);
  }

  public void start() {
    awaitingInput.start();
    awaitingRoom.start();
    accept.start();
  }

  private void acceptAll() {
    try {
      while (listener.isOpen()) {
        accept();
      }
    } catch (InterruptedException | ClosedChannelException closing) {
      LOG.debug("No longer accepting");
    }
  }

  private void accept() throws InterruptedException, ClosedChannelException {
    try {
      Connection connection = new Connection(listener.accept(), limits, clients);
      orClose(
          connection,
          () -> {
            for (int tries = 0; clients.count() >= limits.connections(); tries++) {
              makeRoom(tries > 0);
            }
            connection.open();
            parse.put(connection);
          });
      acceptFailing = false;
    } catch (ClosedChannelException closing) {
      throw closing;
    } catch (IOException outOfDescriptors) {
      if (!acceptFailing) {
        LOG.warn("Cannot accept ({}); closing idle clients", outOfDescriptors.getMessage());
      }
      makeRoom(acceptFailing);
      acceptFailing = true;
    }
  }

  /** A client that is owed no response loses least, so stalled downloads are the last resort. */
  private void makeRoom(boolean lastResort) throws InterruptedException {
    awaitingInput.makeRoom();
    if (lastResort) {
      awaitingRoom.makeRoom();
    }
    Thread.sleep(ACCEPT_PAUSE_MILLIS);
  }

  private void parse(Connection connection) throws IOException, InterruptedException {
    Request request;
    try {
      request = connection.read();
    } catch (Refusal refusal) {
      connection.prepareRefusal(refusal);
      reply.put(connection);
      return;
    }
    if (request != null && asksForStatus(request)) {
      // Answered here, so that it can be read while every handler is busy.
      connection.prepareAnswer(request, Response.text(200, "application/json", statusJson()));
      reply.put(connection);
    } else if (request != null) {
      handle.put(new Call(connection, request));
    } else if (connection.isOverdue(System.nanoTime())) {
      // A client that sends without a pause is never parked for long enough to be swept.
      connection.close();
    } else if (connection.prepareContinue()) {
      reply.put(connection);
    } else {
      awaitingInput.park(connection);
    }
  }

  private void handle(Call call) throws IOException, InterruptedException {
    Response response;
    try {
      response = handler.handle(call.request(), call.connection().endpoints());
    } catch (Refusal refusal) {
      response = refusal.response();
    } catch (RuntimeException bug) {
      LOG.error("The handler failed", bug);
      response = Response.text(500, "The handler failed.\n");
    }
    call.connection().prepareAnswer(call.request(), response);
    reply.put(call.connection());
  }

  private void reply(Connection connection) throws IOException {
    if (!connection.write()) {
      awaitingRoom.park(connection);
    } else if (connection.socket.isOpen()) {
      awaitingInput.park(connection);
    }
  }

  /** A step that fails has not handed its connection on, so nobody else would close it. */
  private static void orClose(Connection connection, Step step) throws InterruptedException {
    try {
      step.run();
    } catch (IOException gone) {
      connection.close();
    } catch (InterruptedException | RuntimeException | Error failure) {
      connection.close();
      throw failure;
    }
  }

  /** The accept stage comes first. Its queue is the kernel's, which cannot be seen from here. */
  public List<StageStatus> stages() {
    int accepting = accept.isAlive() ? 1 : 0;
    int heldBack = accept.getState() == Thread.State.RUNNABLE ? 0 : accepting;
    return List.of(
        new StageStatus("accept", 0, 0, accepting, heldBack, 1),
        parse.status(),
        handle.status(),
        reply.status());
  }

  public int connections() {
    return clients.count();
  }

  private static boolean asksForStatus(Request request) {
    return request.target().segments().equals(STATUS_PATH)
        && (request.isHead() || request.method().equals("GET"));
  }

  private String statusJson() {
    return stages().stream()
        .map(StageStatus::toJson)
        .collect(
            Collectors.joining(
                ",\n  ", "{\"connections\": " + connections() + ", \"stages\": {\n  ", "\n}}\n"));
  }

  /** Stops each producer before the stage that it feeds, so that none waits on a dead queue. */
  @Override
  public void close() {
    Quietly.close(listener);
    Quietly.stop(accept);
    awaitingInput.close();
    awaitingRoom.close();
    parse.close();
    handle.close();
    reply.close();
    clients.closeAll();
  }
}
