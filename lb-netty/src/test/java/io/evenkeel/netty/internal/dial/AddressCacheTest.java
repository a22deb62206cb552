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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

  /** Lets five seconds pass, and fails the renewal that this causes as the JDK would. */
  private void failRenewals(int count, String message) {
    for (int renewal = 0; renewal < count; renewal++) {
      now += SECONDS.toNanos(5);
      names.hasLeft("app", OLD);
      lookups.get(lookups.size() - 1).completeExceptionally(new UnknownHostException(message));
    }
  }

  private void resolveTo(InetAddress... addresses) {
    names.addresses("app");
    lookups.get(lookups.size() - 1).complete(List.of(addresses));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Name or service not known", "No address associated with hostname"})
  void aNameThatStaysGoneLosesItsAddressesUntilItReturns(String words) {
    resolveTo(OLD);
    failRenewals(1, "app: " + words);
    failRenewals(4, "app"); // from the JDK's cache of failures
    failRenewals(1, "app: " + words);
    assertThat(names.addresses("app")).isCompletedWithValue(List.of(OLD));

    failRenewals(1, "app: " + words);
    assertThat(names.hasLeft("app", OLD)).isTrue();
    assertThat(names.addresses("app")).isNotDone();

    resolveTo(NEW);
    assertThat(names.addresses("app")).isCompletedWithValue(List.of(NEW));
  }

  @Test
  void anEmptyAnswerSaysThatTheNameIsGone() {
    resolveTo(OLD);
    for (int renewal = 0; renewal < 2; renewal++) {
      assertThat(names.hasLeft("app", OLD)).isFalse();
      now += SECONDS.toNanos(30);
      resolveTo();
    }
    assertThat(names.hasLeft("app", OLD)).isTrue();
  }

  @Test
  void anOutageDropsNothingAndStartsTheTimeAgain() {
    resolveTo(OLD);
    failRenewals(6, "app: Name or service not known");
    failRenewals(100, "app: Temporary failure in name resolution");
    failRenewals(6, "app: Name or service not known");

    assertThat(names.addresses("app")).isCompletedWithValue(List.of(OLD));
  }
}
