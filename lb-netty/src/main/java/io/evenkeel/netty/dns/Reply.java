package io.evenkeel.netty.dns;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.dns.DefaultDnsRecordDecoder;
import io.netty.handler.codec.dns.DnsRawRecord;
import io.netty.handler.codec.dns.DnsRecord;
import io.netty.handler.codec.dns.DnsRecordType;
import io.netty.handler.codec.dns.DnsResponse;
import io.netty.handler.codec.dns.DnsResponseCode;
import io.netty.handler.codec.dns.DnsSection;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A response's answer section, copied out of its buffers.
 *
 * @param alias where the response's CNAME records lead, if it has no records for that name
 */
record Reply<T>(Answer<T> answer, @Nullable String alias) {
  static final int MOST_ALIASES = 8;

  static <T> Reply<T> failed(String why) {
    return new Reply<>(Answer.failed(why), null);
  }

  /** Reads the records of one name and type from a response. Throws if a record is malformed. */
  static <T> Reply<T> read(
      DnsResponse response, String name, DnsRecordType type, Function<ByteBuf, T> decoder) {
    if (response.code().equals(DnsResponseCode.NXDOMAIN)) {
      return new Reply<>(Answer.none(), null);
    }
    if (!response.code().equals(DnsResponseCode.NOERROR)) {
      return failed("answered " + response.code());
    }
    if (response.isTruncated()) { // a partial answer would remove the missing members
      return failed("cut its answer short, and gave none over TCP");
    }
    String owner = name;
    long ttl = Long.MAX_VALUE;
    for (int aliases = 0; aliases <= MOST_ALIASES; aliases++) {
      List<DnsRawRecord> records = select(response, owner, type);
      List<DnsRawRecord> cnames = select(response, owner, DnsRecordType.CNAME);
      if (!records.isEmpty() || cnames.isEmpty()) {
        for (DnsRawRecord record : records) {
          ttl = Math.min(ttl, ttlOf(record));
        }
        // A duplicate, unlike a copy, can follow compression pointers into the whole message.
        List<T> values =
            records.stream().map(it -> decoder.apply(it.content().duplicate())).toList();
        return new Reply<>(
            new Answer<>(values, ttl, null), values.isEmpty() && aliases > 0 ? owner : null);
      }
      ttl = Math.min(ttl, ttlOf(cnames.get(0)));
      owner =
          Names.canonical(DefaultDnsRecordDecoder.decodeName(cnames.get(0).content().duplicate()));
    }
    return failed("gave too many aliases");
  }

  /** RFC 2181 reads a TTL whose top bit is set as zero. */
  private static long ttlOf(DnsRawRecord record) {
    return record.timeToLive() > Integer.MAX_VALUE ? 0 : record.timeToLive();
  }

  private static List<DnsRawRecord> select(DnsResponse response, String owner, DnsRecordType type) {
    List<DnsRawRecord> records = new ArrayList<>();
    for (int index = 0; index < response.count(DnsSection.ANSWER); index++) {
      DnsRecord record = response.recordAt(DnsSection.ANSWER, index);
      if (record instanceof DnsRawRecord raw
          && raw.type().equals(type)
          && Names.canonical(raw.name()).equals(owner)) {
        records.add(raw);
      }
    }
    return records;
  }
}
