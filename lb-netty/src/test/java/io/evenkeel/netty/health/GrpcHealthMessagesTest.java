package io.evenkeel.netty.health;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrpcHealthMessagesTest {
  @ParameterizedTest
  @CsvSource({
    "00000000020801, 1",
    "0000000000, 0",
    "00000000091202aaaa0802188101, 2",
    "00000000070801 1d00000000, 1",
    "'', -1",
    "01000000020801, -1",
    "00000000030801, -1",
    "000000000108, -1",
    "000000000408010000, -1",
    "0000000008 0801 888080801000, -1",
    "0000000006 088180808010, 1",
    "00000000021205, -1",
    "00000000010b, -1"
  })
  void theStatusIsFoundAmongUnknownFieldsAndDamageIsNoticed(String hex, long status) {
    assertThat(GrpcHealthMessages.status(HexFormat.of().parseHex(hex.replace(" ", ""))))
        .isEqualTo(status);
  }
}
