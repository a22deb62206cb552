package io.evenkeel.embedding.grpc;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.ForwardingClientCall.SimpleForwardingClientCall;
import io.grpc.ForwardingClientCallListener.SimpleForwardingClientCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * Tells the picker when a call ends. gRPC discards a pick without a word if its connection has just
 * gone, and that pick's lease would otherwise stay open for ever.
 */
final class CallEnds implements ClientInterceptor {
  static final CallOptions.Key<CompletionStage<Status>> END = CallOptions.Key.create("end");

  @Override
  public <Q, A> ClientCall<Q, A> interceptCall(
      MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
    CompletableFuture<Status> end = new CompletableFuture<>();
    return new SimpleForwardingClientCall<>(next.newCall(method, options.withOption(END, end))) {
      @Override
      public void start(Listener<A> listener, Metadata headers) {
        super.start(
            new SimpleForwardingClientCallListener<>(listener) {
              @Override
              public void onClose(Status status, Metadata trailers) {
                end.complete(status);
                super.onClose(status, trailers);
              }
            },
            headers);
      }
    };
  }
}
