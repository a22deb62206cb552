package io.evenkeel.embedding.demo;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.embedding.grpc.PoolPolicy;
import io.grpc.CallOptions;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.stub.ClientCalls;
import java.io.IOException;
import java.util.List;

final class GrpcDemo {
  private GrpcDemo() {}

  static void run() throws IOException, InterruptedException {
    try (var a = GrpcStandIn.named("a");
        var b = GrpcStandIn.named("b");
        var pool =
            UpstreamPool.builder("orders").upstreams(List.of(a.upstream, b.upstream)).build();
        var policy = new PoolPolicy(pool)) {
      ManagedChannel channel =
          policy.newChannel("orders.test", InsecureChannelCredentials.create()).build();
      try {
        pool.drain(b.upstream);
        System.out.println("with b drained: " + ask(channel));
        pool.restore(b.upstream);
        pool.drain(a.upstream);
        System.out.println("with a drained: " + ask(channel));
      } finally {
        channel.shutdownNow();
      }
    }
  }

  private static String ask(ManagedChannel channel) {
    return ClientCalls.blockingUnaryCall(channel, GrpcStandIn.ASK, CallOptions.DEFAULT, "who?");
  }
}
