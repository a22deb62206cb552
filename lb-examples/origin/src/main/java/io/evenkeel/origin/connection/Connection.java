package io.evenkeel.origin.connection;

import static java.util.Objects.requireNonNull;

import io.evenkeel.origin.http.Endpoints;
import io.evenkeel.origin.http.Refusal;
import io.evenkeel.origin.http.Request;
import io.evenkeel.origin.http.RequestParser;
import io.evenkeel.origin.http.Response;
import io.evenkeel.origin.memory.SharedMemory;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One client. No method waits for it. The connection belongs to one thread at a time and changes
 * hands through queues, so it needs no lock, and its responses keep the order of its requests.
 */
final class Connection {
  private static final Duration LINGER = Duration.ofSeconds(5);
  private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

  /** One for each thread, so that an idle client has none. */
  private static final ThreadLocal<ByteBuffer> INPUT =
      ThreadLocal.withInitial(() -> ByteBuffer.allocate(32 * 1024));

  final SocketChannel socket;
  private final Limits limits;
  private final Clients clients;
  private final SharedMemory.Share share;
  private ByteBuffer unparsed = NOTHING;
  private @Nullable RequestParser parser;
  private @Nullable Reply reply;
  private boolean toldToGoOn;
  private boolean lingering;
  private long readDeadline;
  private long writeDeadline;

  Connection(SocketChannel socket, Limits limits, Clients clients) {
    this.socket = socket;
    this.limits = limits;
    this.clients = clients;
    share = clients.memory.newShare();
    readDeadline = after(limits.idle());
  }

  void open() throws IOException {
    clients.add(this);
    socket.configureBlocking(false);
    socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
  }

  Endpoints endpoints() throws IOException {
    return new Endpoints(
        (InetSocketAddress) socket.getRemoteAddress(),
        (InetSocketAddress) socket.getLocalAddress());
  }

  /** Parses what has arrived, and returns the request if that completes it. */
  @Nullable Request read() throws IOException, Refusal {
    boolean pipelined = hasUnparsed();
    ByteBuffer input = pipelined ? unparsed : receive();
    if (lingering || !input.hasRemaining()) {
      return null;
    }
    if (parser == null) {
      parser = new RequestParser(limits.content());
      readDeadline = after(limits.request());
    }
    Request request = parser.feed(input);
    if (!input.hasRemaining()) {
      unparsed = NOTHING;
    } else if (!pipelined) {
      unparsed = ByteBuffer.allocate(input.remaining()).put(input).flip();
    }
    if (!share.resize(parser.bytesHeld() + unparsed.capacity())) {
      throw outOfRoom();
    }
    return request;
  }

  private ByteBuffer receive() throws IOException {
    ByteBuffer input = INPUT.get().clear();
    if (socket.read(input) < 0) {
      throw new EOFException();
    }
    return input.flip();
  }

  boolean hasUnparsed() {
    return unparsed.hasRemaining();
  }

  /** Prepares a 100 if the client waits for one, and returns whether it does. */
  boolean prepareContinue() {
    if (toldToGoOn || parser == null || !parser.expectsContinue()) {
      return false;
    }
    toldToGoOn = true;
    reply = Reply.goOn();
    return true;
  }

  void prepareAnswer(Request request, Response response) {
    Reply.Then closing = hasUnparsed() ? Reply.Then.LINGER : Reply.Then.CLOSE;
    Reply.Then then = request.keepsAlive() ? Reply.Then.READ_NEXT : closing;
    parser = null;
    Reply answer = Reply.of(response, request.isHead(), then);
    reply = answer;
    if (!share.resize(answer.bytesHeld() + unparsed.capacity())) {
      answer.release();
      unparsed = NOTHING;
      reply = Reply.of(outOfRoom().response(), request.isHead(), Reply.Then.LINGER);
    }
  }

  /** Where the next request would begin is unknown, so this is the connection's last response. */
  void prepareRefusal(Refusal refusal) {
    reply = Reply.of(refusal.response(), parser != null && parser.isHead(), Reply.Then.LINGER);
    parser = null;
    unparsed = NOTHING;
  }

  /** Sends more of the reply, and returns whether it is all out. The socket may then be closed. */
  boolean write() throws IOException {
    Reply current = requireNonNull(reply);
    if (!current.writeTo(socket)) {
      writeDeadline = after(limits.idle());
      return false;
    }
    current.release();
    reply = null;
    switch (current.then) {
      case READ_CONTENT -> {}
      case READ_NEXT -> {
        toldToGoOn = false;
        readDeadline = after(limits.idle());
        share.resize(unparsed.capacity());
      }
      case LINGER -> {
        lingering = true;
        unparsed = NOTHING;
        readDeadline = after(LINGER);
        share.release();
        socket.shutdownOutput();
      }
      case CLOSE -> close();
    }
    return true;
  }

  boolean isOverdue(long now) {
    return now - (reply == null ? readDeadline : writeDeadline) > 0;
  }

  void close() {
    if (socket.isOpen() && socket.isRegistered()) {
      // The descriptor lives on until its selectors next wake. The client need not wait for that.
      Quietly.close(socket::shutdownOutput);
    }
    Quietly.close(socket);
    if (reply != null) {
      reply.release();
    }
    share.release();
    clients.remove(this);
  }

  private static Refusal outOfRoom() {
    return new Refusal(503, "There is no memory for so large a message now.");
  }

  private static long after(Duration time) {
    return System.nanoTime() + time.toNanos();
  }
}
