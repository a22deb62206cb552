package io.evenkeel.netty.dns;

import io.netty.handler.codec.dns.DefaultDnsRecordDecoder;
import io.netty.handler.codec.dns.DnsRawRecord;
import io.netty.handler.codec.dns.DnsRecord;
import io.netty.handler.codec.dns.DnsRecordType;
import io.netty.handler.codec.dns.DnsResponse;
import io.netty.handler.codec.dns.DnsResponseCode;
import io.netty.handler.codec.dns.DnsSection;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A response's answer section, copied out of its buffers.
 *
 * @param alias where the response's CNAME records lead, if it has no records for that name
 */
record Reply<T>(Answer<T> answer, @Nullable String alias, Extent extent) {
  static final int MOST_ALIASES = 8;

  /** Whether a response holds all the records. A partial one would remove the missing members. */
  enum Extent {
    WHOLE,
    /** It does not say that it is truncated, but is large enough to have been. */
    PERHAPS_TRIMMED,
    TRUNCATED
  }

  static <T> Reply<T> failed(String why) {
    return new Reply<>(Answer.failed(why), null, Extent.WHOLE);
  }

  static <T> Reply<T> truncated() {
    return new Reply<>(Answer.failed("cut its answer short"), null, Extent.TRUNCATED);
  }

  Reply<T> perhapsTrimmed() {
    return new Reply<>(answer, alias, Extent.PERHAPS_TRIMMED);
  }

  /** Reads the records that answer a question. Throws if a record is malformed. */
  static <T> Reply<T> read(DnsResponse response, Question<T> question) {
    DnsResponseCode code = codeOf(response);
    if (code.equals(DnsResponseCode.NXDOMAIN)) {
      return new Reply<>(Answer.none(), null, Extent.WHOLE);
    }
    if (!code.equals(DnsResponseCode.NOERROR)) {
      return failed("answered " + code);
    }
    if (isReferral(response)) {
      return failed("referred to other servers, and so is not recursive");
    }
    String owner = question.name();
    long ttl = Long.MAX_VALUE;
    for (int aliases = 0; aliases <= MOST_ALIASES; aliases++) {
      List<DnsRawRecord> records = select(response, owner, question.type());
      List<DnsRawRecord> cnames = select(response, owner, DnsRecordType.CNAME);
      if (!records.isEmpty() || cnames.isEmpty()) {
        for (DnsRawRecord record : records) {
          ttl = Math.min(ttl, record.timeToLive());
        }
        // A duplicate, unlike a copy, can follow compression pointers into the whole message.
        List<T> values =
            records.stream().map(it -> question.decoder().apply(it.content().duplicate())).toList();
        return new Reply<>(
            new Answer<>(values, ttl, null),
            values.isEmpty() && aliases > 0 ? owner : null,
            Extent.WHOLE);
      }
      ttl = Math.min(ttl, cnames.get(0).timeToLive());
      owner =
          Names.canonical(DefaultDnsRecordDecoder.decodeName(cnames.get(0).content().duplicate()));
    }
    return failed("gave too many aliases");
  }

  /** EDNS keeps the code's upper eight bits in the OPT record's TTL (RFC 6891, section 6.1.3). */
  private static DnsResponseCode codeOf(DnsResponse response) {
    int upper =
        records(response, DnsSection.ADDITIONAL, DnsRecordType.OPT)
            .mapToInt(opt -> (int) (opt.timeToLive() >>> 24))
            .findFirst()
            .orElse(0);
    return DnsResponseCode.valueOf(upper << 4 | response.code().intValue());
  }

  /** A referral looks like "no such record", but has NS and no SOA (RFC 2308, section 2.2). */
  private static boolean isReferral(DnsResponse response) {
    return response.count(DnsSection.ANSWER) == 0
        && records(response, DnsSection.AUTHORITY, DnsRecordType.NS).findAny().isPresent()
        && records(response, DnsSection.AUTHORITY, DnsRecordType.SOA).findAny().isEmpty();
  }

  private static List<DnsRawRecord> select(DnsResponse response, String owner, DnsRecordType type) {
    return records(response, DnsSection.ANSWER, type)
        .filter(record -> Names.canonical(record.name()).equals(owner))
        .map(DnsRawRecord.class::cast)
        .toList();
  }

  private static Stream<DnsRecord> records(
      DnsResponse response, DnsSection section, DnsRecordType type) {
    return IntStream.range(0, response.count(section))
        .mapToObj(index -> response.<DnsRecord>recordAt(section, index))
        .filter(record -> record.type().equals(type));
  }
}
