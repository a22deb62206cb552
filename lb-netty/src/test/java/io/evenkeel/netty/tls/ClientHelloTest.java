package io.evenkeel.netty.tls;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.SplittableRandom;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import org.junit.jupiter.api.Test;

class ClientHelloTest {
  private static final int RECORD_AND_MESSAGE_HEADERS = 9;

  private static ByteBuf helloOfTheJdk() throws Exception {
    SSLEngine engine = SSLContext.getDefault().createSSLEngine();
    engine.setUseClientMode(true);
    SSLParameters parameters = engine.getSSLParameters();
    parameters.setApplicationProtocols(new String[] {"http/1.1", "h2"});
    engine.setSSLParameters(parameters);
    ByteBuffer record = ByteBuffer.allocate(engine.getSession().getPacketBufferSize());
    engine.wrap(ByteBuffer.allocate(0), record);
    return Unpooled.wrappedBuffer(record.flip().position(RECORD_AND_MESSAGE_HEADERS));
  }

  @Test
  void readsARealHello() throws Exception {
    ClientHello hello = new ClientHello(helloOfTheJdk());

    assertThat(hello.speaksTls13()).isTrue();
    assertThat(hello.offers("h2")).isTrue();
    assertThat(hello.offers("h")).isFalse();
    assertThat(KeyType.values()).allMatch(hello::accepts);
  }

  @Test
  void aDamagedHelloIsLeftWholeForTheEngineToJudge() throws Exception {
    ByteBuf whole = helloOfTheJdk();
    SplittableRandom random = new SplittableRandom(1);
    for (int round = 0; round < 5000; round++) {
      int length = 1 + random.nextInt(whole.readableBytes());
      ByteBuf damaged = Unpooled.wrappedBuffer(ByteBufUtil.getBytes(whole, 0, length));
      damaged.setByte(random.nextInt(length), random.nextInt());

      ClientHello hello = new ClientHello(damaged);
      List.of(KeyType.values()).forEach(hello::accepts);

      assertThat(hello.offers("never offered")).isFalse();
      assertThat(damaged.readableBytes()).isEqualTo(length);
    }
    assertThat(KeyType.values()).noneMatch(new ClientHello(null)::accepts);
  }
}
