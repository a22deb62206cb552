package io.evenkeel.netty.internal.dial;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.core.internal.IpLiterals;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

class AddressCacheTest {
  private static final InetAddress OLD = IpLiterals.parse("127.0.0.1");
  private static final InetAddress NEW = IpLiterals.parse("127.0.0.2");

  private final List<CompletableFuture<List<InetAddress>>> lookups = new ArrayList<>();
  private long now;
  private final AddressCache names =
      new AddressCache(
          host -> {
            lookups.add(new CompletableFuture<>());
            return lookups.get(lookups.size() - 1);
          },
          () -> now);

  @Test
  void callersShareOneLookupAndAFailedFirstOneIsRepeated() {
    CompletionStage<?> first = names.addresses("app");
    names.addresses("app");
    assertThat(lookups).hasSize(1);
    lookups.get(0).complete(List.of());
    assertThatThrownBy(first.toCompletableFuture()::join)
        .hasCauseInstanceOf(UnknownHostException.class);
    names.addresses("app");
    assertThat(lookups).hasSize(2);
  }

  @Test
  void aRenewalMakesNobodyWaitAndItsFailureLosesNothing() {
    names.addresses("app");
    lookups.get(0).complete(List.of(OLD));
    now += SECONDS.toNanos(5);
    assertThat(names.addresses("app")).isCompletedWithValue(List.of(OLD));
    lookups.get(1).completeExceptionally(new UnknownHostException());
    assertThat(names.addresses("app")).isCompletedWithValue(List.of(OLD));

    now += SECONDS.toNanos(5);
    assertThat(names.hasLeft("app", OLD)).isFalse();
    lookups.get(2).complete(List.of(NEW));
    assertThat(names.hasLeft("app", OLD)).isTrue();
    assertThat(lookups).hasSize(3);
  }
}
