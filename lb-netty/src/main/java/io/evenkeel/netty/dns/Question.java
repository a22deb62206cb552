package io.evenkeel.netty.dns;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.dns.DnsRecordType;
import java.util.function.Function;

/**
 * What is asked of a name server.
 *
 * @param name in lower case, without a final dot
 * @param decoder reads the data of one record of this type
 */
record Question<T>(String name, DnsRecordType type, Function<ByteBuf, T> decoder) {
  @Override
  public String toString() {
    return type.name() + " " + name;
  }
}
