package io.evenkeel.netty.http.filter;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SignedTokensTest {
  private final SignedTokens tokens = new SignedTokens();
  private int checks;

  private boolean verify(String token, boolean signed) {
    return tokens.verify(
        token,
        () -> {
          checks++;
          return signed;
        });
  }

  @Test
  void checksASignedTokenOnceAndAnyOtherEveryTime() {
    assertThat(verify("a.b.c", true)).isTrue();
    assertThat(verify("a.b.c", true)).isTrue();
    assertThat(checks).isEqualTo(1);
    assertThat(verify("a.B.c", false)).isFalse();
    assertThat(verify("a.B.c", false)).isFalse();
    assertThat(checks).isEqualTo(3);
  }

  @Test
  void remembersNoMoreThanItsLimit() {
    IntStream.range(0, SignedTokens.MOST).forEach(token -> verify("token " + token, true));
    assertThat(verify("token 0", false)).isTrue();
    verify("one more", true);
    assertThat(verify("token 0", false)).isFalse();
  }
}
