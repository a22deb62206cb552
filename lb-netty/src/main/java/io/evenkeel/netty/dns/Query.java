package io.evenkeel.netty.dns;

import io.evenkeel.core.internal.Text;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufHolder;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.DatagramPacket;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.netty.handler.codec.dns.DatagramDnsQuery;
import io.netty.handler.codec.dns.DatagramDnsQueryEncoder;
import io.netty.handler.codec.dns.DatagramDnsResponseDecoder;
import io.netty.handler.codec.dns.DefaultDnsQuestion;
import io.netty.handler.codec.dns.DefaultDnsRawRecord;
import io.netty.handler.codec.dns.DnsQuery;
import io.netty.handler.codec.dns.DnsRecord;
import io.netty.handler.codec.dns.DnsRecordType;
import io.netty.handler.codec.dns.DnsResponse;
import io.netty.handler.codec.dns.DnsResponseCode;
import io.netty.handler.codec.dns.DnsSection;
import io.netty.handler.codec.dns.TcpDnsQueryEncoder;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.util.concurrent.CompletableFuture;

/** Sends one question on a connected socket of its own, and reads the response. */
final class Query<T> extends SimpleChannelInboundHandler<Object> {
  /** How a question is sent. */
  enum Mode {
    /** Over UDP with an OPT record, which allows a larger response (RFC 6891). */
    EDNS(4096),
    PLAIN_UDP(512),
    TCP(65_535);

    final int largestResponse;

    Mode(int largestResponse) {
      this.largestResponse = largestResponse;
    }
  }

  // The header of RFC 1035, section 4.1.1.
  private static final int HEADER_BYTES = 12;
  private static final int FLAGS_OFFSET = 2;
  private static final int ANSWER_COUNT_OFFSET = 6;
  private static final int RESPONSE_FLAG = 0x8000;
  private static final int TRUNCATED_FLAG = 0x0200;

  /** Consul by default cuts a plain UDP answer to this many records, and sets no TC bit. */
  private static final int TRIMMED_RECORDS = 3;

  final CompletableFuture<Reply<T>> reply = new CompletableFuture<>();
  private final InetSocketAddress server;
  private final Question<T> question;
  private final Mode mode;
  private final int id;

  Query(InetSocketAddress server, Question<T> question, Mode mode, int id) {
    this.server = server;
    this.question = question;
    this.mode = mode;
    this.id = id;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext ctx) {
    if (mode == Mode.TCP) {
      ctx.pipeline()
          .addFirst(
              new LengthFieldBasedFrameDecoder(mode.largestResponse + 2, 0, 2, 0, 2),
              new TcpDnsQueryEncoder());
    } else {
      ctx.pipeline().addFirst(new DatagramDnsQueryEncoder());
    }
  }

  /** Call once the socket is connected. */
  void send(Channel channel) {
    DnsQuery query = new DatagramDnsQuery(null, server, id).setRecursionDesired(true);
    query.addRecord(
        DnsSection.QUESTION, new DefaultDnsQuestion(question.name() + ".", question.type()));
    if (mode == Mode.EDNS) {
      query.addRecord(
          DnsSection.ADDITIONAL,
          new DefaultDnsRawRecord(
              ".", DnsRecordType.OPT, mode.largestResponse, 0, Unpooled.EMPTY_BUFFER));
    }
    channel.writeAndFlush(query).addListener(ChannelFutureListener.FIRE_EXCEPTION_ON_FAILURE);
  }

  @Override
  protected void channelRead0(ChannelHandlerContext ctx, Object received) {
    ByteBuf message =
        (received instanceof ByteBufHolder packet ? packet.content() : (ByteBuf) received).slice();
    if (message.readableBytes() < HEADER_BYTES
        || message.getUnsignedShort(0) != id
        || (message.getUnsignedShort(FLAGS_OFFSET) & RESPONSE_FLAG) == 0) {
      return;
    }
    if ((message.getUnsignedShort(FLAGS_OFFSET) & TRUNCATED_FLAG) != 0) {
      reply.complete(Reply.truncated());
      return;
    }
    try {
      DnsResponse response = new Decoder().read(ctx, new DatagramPacket(message, server, server));
      try {
        if (isForQuestion(response)) {
          reply.complete(read(response, message));
        }
      } finally {
        response.release();
      }
    } catch (Exception malformed) {
      fail("gave a malformed record");
    }
  }

  /** A server that could not read the query, as with FORMERR, may leave the question out. */
  private boolean isForQuestion(DnsResponse response) {
    DnsRecord echoed = response.recordAt(DnsSection.QUESTION);
    if (echoed == null) {
      return !response.code().equals(DnsResponseCode.NOERROR)
          && !response.code().equals(DnsResponseCode.NXDOMAIN);
    }
    return echoed.type().equals(question.type())
        && Names.canonical(echoed.name()).equals(question.name());
  }

  private Reply<T> read(DnsResponse response, ByteBuf message) {
    // Netty's decoder silently stops at a record that is cut off.
    if (response.count(DnsSection.ANSWER) < message.getUnsignedShort(ANSWER_COUNT_OFFSET)) {
      return Reply.truncated();
    }
    Reply<T> read = Reply.read(response, question);
    boolean mayBeTrimmed =
        mode != Mode.TCP
            && read.answer().found()
            && (response.count(DnsSection.ANSWER) >= TRIMMED_RECORDS
                || message.writerIndex() > mode.largestResponse / 2);
    return mayBeTrimmed ? read.perhapsTrimmed() : read;
  }

  @Override
  public void channelInactive(ChannelHandlerContext ctx) {
    fail("closed the connection");
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext ctx, Throwable failure) {
    fail(failure instanceof PortUnreachableException ? "is not listening" : Text.of(failure));
  }

  void fail(String why) {
    reply.complete(Reply.failed(why));
  }

  /** Gives access to Netty's decoder, whose message format is the same over TCP. */
  private static final class Decoder extends DatagramDnsResponseDecoder {
    DnsResponse read(ChannelHandlerContext ctx, DatagramPacket packet) throws Exception {
      return decodeResponse(ctx, packet);
    }
  }
}
