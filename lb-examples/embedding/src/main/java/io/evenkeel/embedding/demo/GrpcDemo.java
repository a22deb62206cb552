package io.evenkeel.embedding.demo;

import io.grpc.CallOptions;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.stub.ClientCalls;
import java.io.IOException;

final class GrpcDemo {
  private GrpcDemo() {}

  static void run() throws IOException, InterruptedException {
    try (var server = GrpcStandIn.named("a")) {
      // With a name that has several addresses, each of them is a member.
      ManagedChannel channel =
          Grpc.newChannelBuilder(
                  "dns:///" + server.upstream.authority(), InsecureChannelCredentials.create())
              .defaultLoadBalancingPolicy("evenkeel")
              .build();
      try {
        System.out.println(
            "answered by "
                + ClientCalls.blockingUnaryCall(
                    channel, GrpcStandIn.ASK, CallOptions.DEFAULT, "who?"));
      } finally {
        channel.shutdownNow();
      }
    }
  }
}
