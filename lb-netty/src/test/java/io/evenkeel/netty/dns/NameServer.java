package io.evenkeel.netty.dns;

import io.evenkeel.netty.testing.Waits;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.BindException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import org.xbill.DNS.CNAMERecord;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** A DNS server on loopback, over UDP and TCP, whose records and faults a test sets. */
final class NameServer implements AutoCloseable {
  static final int SILENCE = -1;

  enum Tcp {
    ANSWERS,
    HANGS,
    HANGS_UP
  }

  /** Each as "A name.test". */
  final List<String> questions = new CopyOnWriteArrayList<>();

  /** The response code, or silence, for a question. */
  final Map<String, Integer> faults = new ConcurrentHashMap<>();

  final List<Socket> connections = new CopyOnWriteArrayList<>();
  volatile Tcp tcpManner = Tcp.ANSWERS;
  volatile boolean followsAliases = true;

  /** Turns a query and its right response into the datagram to send, or into null for none. */
  volatile BiFunction<Message, Message, byte[]> overUdp = (query, right) -> right.toWire(512);

  private volatile List<Record> records = List.of();
  private ServerSocket tcp;
  private DatagramSocket udp;

  NameServer() throws IOException {
    while (udp == null) {
      tcp = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
      try {
        udp = new DatagramSocket(tcp.getLocalSocketAddress());
      } catch (BindException takenForUdp) {
        tcp.close();
      }
    }
    Waits.inBackground(this::serveUdp);
    Waits.inBackground(this::serveTcp);
  }

  String address() {
    return "127.0.0.1:" + tcp.getLocalPort();
  }

  /** Replaces all records. Each is "name TTL type data". */
  void holds(String... lines) throws IOException {
    List<Record> parsed = new ArrayList<>();
    for (String line : lines) {
      String[] words = line.split(" ", 4);
      parsed.add(
          Record.fromString(
              Name.fromString(words[0], Name.root),
              Type.value(words[2]),
              DClass.IN,
              Long.parseLong(words[1]),
              words[3],
              Name.root));
    }
    records = parsed;
  }

  private Void serveUdp() {
    try {
      while (true) {
        DatagramPacket packet = new DatagramPacket(new byte[4096], 4096);
        udp.receive(packet);
        Message query = new Message(Arrays.copyOf(packet.getData(), packet.getLength()));
        Message response = answer(query);
        byte[] datagram = response == null ? null : overUdp.apply(query, response);
        if (datagram != null) {
          packet.setData(datagram);
          udp.send(packet);
        }
      }
    } catch (IOException closed) {
      return null;
    }
  }

  private Void serveTcp() {
    try {
      while (true) {
        Socket socket = tcp.accept();
        DataInputStream in = new DataInputStream(socket.getInputStream());
        byte[] response = answer(new Message(in.readNBytes(in.readUnsignedShort()))).toWire();
        connections.add(socket);
        if (tcpManner == Tcp.ANSWERS) {
          DataOutputStream out = new DataOutputStream(socket.getOutputStream());
          out.writeShort(response.length);
          out.write(response);
        } else if (tcpManner == Tcp.HANGS_UP) {
          socket.close();
        }
      }
    } catch (IOException closed) {
      return null;
    }
  }

  private Message answer(Message query) {
    Record question = query.getQuestion();
    String text =
        Type.string(question.getType()) + " " + question.getName().canonicalize().toString(true);
    questions.add(text);
    Message response = new Message(query.getHeader().getID());
    response.getHeader().setFlag(Flags.QR);
    response.addRecord(question, Section.QUESTION);
    int code = faults.getOrDefault(text, Rcode.NOERROR);
    if (code == SILENCE) {
      return null;
    }
    if (code == Rcode.NOERROR) {
      code = addRecords(response, question.getName(), question.getType());
    }
    response.getHeader().setRcode(code);
    return response;
  }

  private int addRecords(Message response, Name name, int type) {
    List<Record> owned = records.stream().filter(it -> it.getName().equals(name)).toList();
    for (Record record : owned) {
      if (record.getType() == type || record instanceof CNAMERecord) {
        response.addRecord(record, Section.ANSWER);
      }
      if (record instanceof CNAMERecord alias && followsAliases) {
        return addRecords(response, alias.getTarget(), type);
      }
    }
    return owned.isEmpty() ? Rcode.NXDOMAIN : Rcode.NOERROR;
  }

  @Override
  public void close() throws IOException {
    udp.close();
    tcp.close();
    for (Socket socket : connections) {
      socket.close();
    }
  }
}
