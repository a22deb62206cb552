package io.evenkeel.netty.internal.proxy;

import io.evenkeel.core.pool.LeaseRequest;
import io.evenkeel.netty.access.AccessListener;
import io.evenkeel.netty.http.exchange.RequestAttribute;
import io.evenkeel.netty.internal.access.AccessListeners;
import io.evenkeel.netty.internal.access.AccessRecord;
import io.evenkeel.netty.internal.access.Recorder;
import io.evenkeel.netty.internal.channel.AddressRanges;
import io.evenkeel.netty.internal.channel.ClientAddresses;
import io.evenkeel.netty.internal.handlers.HandledStream;
import io.evenkeel.netty.internal.http1.Http1ServerConnection;
import io.evenkeel.netty.internal.http2.Http2ServerConnection;
import io.evenkeel.netty.internal.message.Grpc;
import io.evenkeel.netty.internal.message.Refusal;
import io.evenkeel.netty.internal.stream.Acceptor;
import io.evenkeel.netty.internal.stream.ServerStream;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.util.Attribute;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes the requests of one client's connection, and gives each an exchange. */
public final class HttpAcceptor implements Acceptor {
  private final Supplier<HttpSettings> latest;

  /** Made with the first request, because a PROXY header may change the address until then. */
  private @Nullable ClientInfo client;

  private HttpAcceptor(Supplier<HttpSettings> latest) {
    this.latest = latest;
  }

  /** Sets up a client's pipeline for every version of HTTP. */
  public static void serve(Channel channel, Supplier<HttpSettings> latest) {
    Acceptor acceptor = new HttpAcceptor(latest);
    Http1ServerConnection.install(
        channel.pipeline(), acceptor, () -> Http2ServerConnection.create(acceptor));
  }

  /** A handler to stand behind the application's own HTTP/1 codec. */
  public static ChannelHandler behindCodec(
      Supplier<HttpSettings> latest, Predicate<Channel> admits) {
    return Http1ServerConnection.behindCodec(new HttpAcceptor(latest), admits);
  }

  @Override
  public Acceptor.Settings settings() {
    return latest.get().connections();
  }

  @Override
  public void accept(ServerStream stream, HttpRequest head, LeaseRequest attributes) {
    Consumer<ChannelPipeline> handlers = latest.get().requestHandlers();
    if (handlers == null) {
      startExchange(stream, head, attributes);
    } else {
      HandledStream.start(stream, head, attributes, handlers, this, this::startExchange);
    }
  }

  private void startExchange(ServerStream stream, HttpRequest head, LeaseRequest attributes) {
    HttpSettings settings = latest.get();
    AddressRanges trusted = settings.trustedProxies();
    client =
        client == null
            ? new ClientInfo(stream.channel(), trusted)
            : client.withTrustedProxies(trusted, stream.channel());
    new ProxyExchange(settings, stream, client, head, attributes).start();
  }

  @Override
  public @Nullable Attribute<?> attributeOf(Object event) {
    return event instanceof RequestAttribute<?> attribute ? convert(attribute) : null;
  }

  private static <T> Attribute<T> convert(RequestAttribute<T> attribute) {
    return new Attribute<>(attribute.key(), attribute.value());
  }

  @Override
  public void refuse(ServerStream stream, Refusal refusal, Acceptor.Form form) {
    AccessListener listener = latest.get().unrouted().listener();
    Recorder recorder =
        listener == null
            ? Recorder.OFF
            : new AccessRecord(AccessListeners.HTTP, listener)
                .from(ClientAddresses.address(stream.channel()), null);
    recorder.failed(refusal.error());
    stream.listen(cause -> recorder.end());
    FullHttpResponse usual = refusal.error().response(refusal.detail());
    FullHttpResponse response = ShapedError.of(usual, refusal, latest.get().errors(), null, form);
    ErrorResponses.send(stream, response, form, Grpc.statusFor(refusal.error()), recorder);
  }
}
