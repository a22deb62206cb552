package io.evenkeel.netty.health;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The health messages mean what they do to the protobuf library. The input is without its frame.
 */
public class GrpcHealthFuzzTest {

  static List<String> seeds() {
    return List.of(
        "",
        "\010\001",
        "\022\002ab\010\002\030\201\001",
        "\010\001\035abcd\041abcdefgh",
        "shop.Orders".repeat(12));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("seeds")
  void holdsForEachSeed(String seed) throws Exception {
    fuzzerTestOneInput(seed.getBytes(ISO_8859_1));
  }

  public static void fuzzerTestOneInput(byte[] input) throws Exception {
    String service = new String(input, UTF_8);
    byte[] request = GrpcHealthMessages.request(service);
    byte[] message = Arrays.copyOfRange(request, 5, request.length);
    assertThat(request).isEqualTo(framed(message));
    assertThat(HealthCheckRequest.parseFrom(message).getService()).isEqualTo(service);

    if (GrpcHealthMessages.status(input) != GrpcHealthMessages.MALFORMED) {
      assertThat(input).isEqualTo(framed(Arrays.copyOfRange(input, 5, input.length)));
    }
    long status = GrpcHealthMessages.status(framed(input));
    if (status != GrpcHealthMessages.MALFORMED) {
      assertThat(status == GrpcHealthMessages.SERVING)
          .isEqualTo(
              HealthCheckResponse.parseFrom(input).getStatus()
                  == HealthCheckResponse.ServingStatus.SERVING);
    }
    checkAsRewritten(input);
  }

  /** The library takes some damaged messages, but what it writes must be read. */
  private static void checkAsRewritten(byte[] input) {
    HealthCheckResponse response;
    try {
      response = HealthCheckResponse.parseFrom(input);
    } catch (IOException damaged) {
      return;
    }
    // Groups are of protobuf 2, and no later version of the message can have one.
    if (response.getUnknownFields().asMap().values().stream()
        .allMatch(field -> field.getGroupList().isEmpty())) {
      assertThat(GrpcHealthMessages.status(framed(response.toByteArray())))
          .isEqualTo(Integer.toUnsignedLong(response.getStatusValue()));
    }
  }

  private static byte[] framed(byte[] message) {
    return ByteBuffer.allocate(5 + message.length)
        .put((byte) 0)
        .putInt(message.length)
        .put(message)
        .array();
  }
}
