package io.evenkeel.netty.http;

import static io.evenkeel.netty.testing.Waits.PATIENCE;
import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Waits.get;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.evenkeel.core.balancer.Balancer;
import io.evenkeel.core.health.Probe;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Outcome;
import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.connection.Backend;
import io.evenkeel.netty.connection.Dialer;
import io.evenkeel.netty.health.GrpcProbe;
import io.evenkeel.netty.health.HttpProbe;
import io.evenkeel.netty.http.filter.Filters;
import io.evenkeel.netty.http.filter.Limiter;
import io.evenkeel.netty.testing.H2Wire;
import io.evenkeel.netty.testing.Rig;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Context;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.Server;
import io.grpc.ServerCallHandler;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.HealthStatusManager;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** grpc-java on both sides. */
class GrpcTest {
  private static final Metadata.Key<String> NOTE =
      Metadata.Key.of("x-note", Metadata.ASCII_STRING_MARSHALLER);
  private static final MethodDescriptor<String, String> UNARY = method("Unary", MethodType.UNARY);
  private static final MethodDescriptor<String, String> DOWN =
      method("Down", MethodType.SERVER_STREAMING);
  private static final MethodDescriptor<String, String> UP =
      method("Up", MethodType.CLIENT_STREAMING);
  private static final MethodDescriptor<String, String> CHAT =
      method("Chat", MethodType.BIDI_STREAMING);

  @RegisterExtension final Rig rig = new Rig().onSeveralLoops();
  private final Dialer h2 = Dialer.builder().http2(true).build();
  private final HttpProxy.Builder settings = HttpProxy.builder();
  private final HealthStatusManager health = new HealthStatusManager();
  private final CompletableFuture<Context> hanging = new CompletableFuture<>();
  private final List<Server> servers = new ArrayList<>();

  private static MethodDescriptor<String, String> method(String name, MethodType type) {
    MethodDescriptor.Marshaller<String> text =
        new MethodDescriptor.Marshaller<>() {
          @Override
          public InputStream stream(String value) {
            return new ByteArrayInputStream(value.getBytes(UTF_8));
          }

          @Override
          public String parse(InputStream in) {
            return new Scanner(in, UTF_8).useDelimiter("\\A").next();
          }
        };
    return MethodDescriptor.newBuilder(text, text)
        .setFullMethodName("test/" + name)
        .setType(type)
        .build();
  }

  /** Collects what comes, and how it ends. */
  private static class Inbox implements StreamObserver<String> {
    final BlockingQueue<String> messages = new LinkedBlockingQueue<>();
    final CompletableFuture<Status> end = new CompletableFuture<>();

    @Override
    public void onNext(String message) {
      messages.add(message);
    }

    @Override
    public void onError(Throwable failure) {
      end.complete(Status.fromThrowable(failure));
    }

    @Override
    public void onCompleted() {
      end.complete(Status.OK);
    }
  }

  private void unary(String name, String request, StreamObserver<String> answers) {
    if (request.equals("hang")) {
      ((ServerCallStreamObserver<String>) answers).setOnCancelHandler(() -> {});
      hanging.complete(Context.current());
    } else if (request.matches("[A-Z_]+")) {
      Metadata trailers = new Metadata();
      trailers.put(NOTE, "noted");
      answers.onError(Status.Code.valueOf(request).toStatus().asException(trailers));
    } else {
      answers.onNext(name);
      answers.onCompleted();
    }
  }

  private Upstream server(String name) throws IOException {
    ServerCallHandler<String, String> down =
        ServerCalls.asyncServerStreamingCall(
            (request, answers) -> {
              IntStream.range(0, 50).forEach(count -> answers.onNext(request));
              answers.onCompleted();
            });
    ServerCallHandler<String, String> up =
        ServerCalls.asyncClientStreamingCall(
            answers -> {
              Inbox inbox = new Inbox();
              inbox.end.thenRun(
                  () -> {
                    answers.onNext(String.valueOf(String.join("", inbox.messages).length()));
                    answers.onCompleted();
                  });
              return inbox;
            });
    ServerCallHandler<String, String> chat =
        ServerCalls.asyncBidiStreamingCall(
            answers ->
                new Inbox() {
                  @Override
                  public void onNext(String message) {
                    unary(
                        message,
                        message.equals("bye") ? "ABORTED" : message,
                        new Inbox() {
                          @Override
                          public void onNext(String echo) {
                            answers.onNext(echo);
                          }

                          @Override
                          public void onError(Throwable failure) {
                            answers.onError(failure);
                          }
                        });
                  }
                });
    Server server =
        NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", 0))
            .addService(health.getHealthService())
            .addService(
                ServerServiceDefinition.builder("test")
                    .addMethod(
                        UNARY,
                        ServerCalls.asyncUnaryCall(
                            (request, answers) -> unary(name, request, answers)))
                    .addMethod(DOWN, down)
                    .addMethod(UP, up)
                    .addMethod(CHAT, chat)
                    .build())
            .build()
            .start();
    servers.add(server);
    rig.own(() -> server.shutdownNow().awaitTermination());
    return Upstream.of("127.0.0.1", server.getPort());
  }

  private ManagedChannel channelTo(Upstream... upstreams) {
    UpstreamPool pool = rig.pool(it -> it.balancer(Balancer.leastConnections()), upstreams);
    settings.backend(rig.own(Backend.builder().dialer(h2).build(pool)));
    int port = rig.serve(settings.build().initializer());
    ManagedChannel channel =
        Grpc.newChannelBuilderForAddress("127.0.0.1", port, InsecureChannelCredentials.create())
            .proxyDetector(address -> null)
            .build();
    rig.own(channel::shutdownNow);
    return channel;
  }

  private static String call(ManagedChannel channel, String request) {
    return ClientCalls.blockingUnaryCall(channel, UNARY, CallOptions.DEFAULT, request);
  }

  private static Status statusOf(ManagedChannel channel, String request) {
    return Status.fromThrowable(catchThrowable(() -> call(channel, request)));
  }

  @Test
  void callsOnOneChannelSpreadOverThreeServers() throws IOException {
    ManagedChannel channel = channelTo(server("a"), server("b"), server("c"));
    assertThat(
            Stream.generate(() -> call(channel, "who"))
                .limit(30)
                .collect(groupingBy(name -> name, counting())))
        .isEqualTo(Map.of("a", 10L, "b", 10L, "c", 10L));
  }

  @Test
  void streamsFlowEachWayPastTheWindows() throws IOException {
    ManagedChannel channel = channelTo(server("a"));
    String large = "x".repeat(100_000);
    assertThat(ClientCalls.blockingServerStreamingCall(channel, DOWN, CallOptions.DEFAULT, large))
        .toIterable()
        .hasSize(50)
        .containsOnly(large);

    Inbox total = new Inbox();
    StreamObserver<String> upload =
        ClientCalls.asyncClientStreamingCall(channel.newCall(UP, CallOptions.DEFAULT), total);
    IntStream.range(0, 50).forEach(count -> upload.onNext(large));
    upload.onCompleted();
    assertThat(get(total.end)).isEqualTo(Status.OK);
    assertThat(total.messages).containsExactly("5000000");
  }

  @Test
  void aChatGoesTurnByTurnUntilTheServerEndsIt() throws Exception {
    Inbox inbox = new Inbox();
    StreamObserver<String> chat =
        ClientCalls.asyncBidiStreamingCall(
            channelTo(server("a")).newCall(CHAT, CallOptions.DEFAULT), inbox);
    for (String line : List.of("one", "two")) {
      chat.onNext(line);
      assertThat(inbox.messages.take()).isEqualTo(line);
    }
    chat.onNext("bye");
    assertThat(get(inbox.end).getCode()).isEqualTo(Status.Code.ABORTED);
    rig.expectOutcomes(Outcome.SUCCESS);
  }

  @Test
  void aOneFrameErrorKeepsItsTrailersAndOnlyUnavailableBlamesTheUpstream() throws IOException {
    ManagedChannel channel = channelTo(server("a"));
    Throwable notFound = catchThrowable(() -> call(channel, "NOT_FOUND"));
    assertThat(Status.fromThrowable(notFound).getCode()).isEqualTo(Status.Code.NOT_FOUND);
    assertThat(Status.trailersFromThrowable(notFound).get(NOTE)).isEqualTo("noted");
    assertThat(statusOf(channel, "UNAVAILABLE").getCode()).isEqualTo(Status.Code.UNAVAILABLE);
    rig.expectOutcomes(Outcome.SUCCESS, Outcome.UNAVAILABLE);
  }

  @Test
  void aClientsCancellationAndDeadlineReachTheServer() throws IOException {
    ClientCall<String, String> call =
        channelTo(server("a")).newCall(UNARY, CallOptions.DEFAULT.withDeadlineAfter(ofHours(1)));
    ClientCalls.futureUnaryCall(call, "hang");
    Context served = get(hanging);
    assertThat(served.getDeadline().timeRemaining(TimeUnit.MINUTES)).isEqualTo(59);
    call.cancel("enough", null);
    eventually(() -> assertThat(served.isCancelled()).isTrue());
    rig.expectOutcomes(Outcome.CANCELLED);
  }

  @Test
  void theProxyEndsACallAtItsTimeoutEvenIfTheClientDoesNot() {
    settings.filter(exchange -> exchange.waitFor(new CompletableFuture<>(), never -> {}));
    H2Wire client = H2Wire.client(rig.connect(rig.serve(settings.build().initializer())));
    H2Wire.Frame answer =
        client
            .request(
                1,
                true,
                "POST /test/Unary",
                "content-type: application/grpc+proto",
                "grpc-timeout: 20m")
            .next();
    assertThat(answer.isLast()).isTrue();
    assertThat(answer.fields()).contains(":status: 200", "grpc-status: 4");
  }

  @Test
  void theProxysOwnFailuresAreProperStatuses() {
    settings.filter(Filters.limit(Limiter.rate(1, ofHours(1))));
    ManagedChannel channel = channelTo(rig.refusing());
    assertThat(statusOf(channel, "who")).asString().contains("UNAVAILABLE", "connection_refused");
    assertThat(statusOf(channel, "who").getCode()).isEqualTo(Status.Code.RESOURCE_EXHAUSTED);
  }

  @Test
  void aServerThatDiesInMidStreamIsUnavailable() throws Exception {
    Inbox inbox = new Inbox();
    ClientCalls.asyncBidiStreamingCall(
            channelTo(server("a")).newCall(CHAT, CallOptions.DEFAULT), inbox)
        .onNext("one");
    inbox.messages.take();
    servers.get(0).shutdownNow();
    assertThat(get(inbox.end).getCode()).isIn(Status.Code.UNAVAILABLE, Status.Code.CANCELLED);
  }

  @Test
  void theHealthProbeAsksTheRealService() throws IOException {
    Probe probe = Probe.of(server("a"), PATIENCE);
    String longName = "shop." + "Orders".repeat(30);
    GrpcProbe orders = GrpcProbe.builder().service(longName).build(rig.group());
    assertThat(get(GrpcProbe.builder().build(rig.group()).check(probe)).isHealthy()).isTrue();
    assertThat(get(orders.check(probe)).reason()).isEqualTo("grpc-status 5");
    health.setStatus(longName, ServingStatus.NOT_SERVING);
    assertThat(get(orders.check(probe)).reason()).isEqualTo("not serving");
    health.setStatus(longName, ServingStatus.SERVING);
    assertThat(get(orders.check(probe)).isHealthy()).isTrue();
    assertThat(get(HttpProbe.builder().dialer(h2).build(rig.group()).check(probe)).reason())
        .isEqualTo("status 415");
  }
}
