package io.evenkeel.kubernetes;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.evenkeel.netty.testing.Waits;
import io.fabric8.kubernetes.api.model.ListMetaBuilder;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import io.fabric8.kubernetes.api.model.WatchEvent;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSliceListBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.mockwebserver.http.Dispatcher;
import io.fabric8.mockwebserver.http.MockResponse;
import io.fabric8.mockwebserver.http.RecordedRequest;
import io.fabric8.mockwebserver.http.Response;
import io.fabric8.mockwebserver.http.WebSocket;
import io.fabric8.mockwebserver.http.WebSocketListener;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** Answers listings as the test says, and hands each watch to the test. */
final class ScriptedApi extends Dispatcher {
  private static final KubernetesSerialization JSON = new KubernetesSerialization();

  record Watch(String path, WebSocket socket, CompletableFuture<Void> closed) {
    void send(String type, String version, EndpointSlice slice) {
      socket.send(JSON.asJson(new WatchEvent(at(version, slice), type)));
    }

    void expire() {
      socket.send(JSON.asJson(new WatchEvent(status(410, "too old resource version"), "ERROR")));
    }
  }

  private record Answer(int status, String body) {}

  final AtomicInteger listings = new AtomicInteger();
  private final BlockingQueue<Watch> watches = new LinkedBlockingQueue<>();
  private volatile Answer listing;

  void list(String version, EndpointSlice... slices) {
    listRaw(
        JSON.asJson(
            new EndpointSliceListBuilder()
                .withMetadata(new ListMetaBuilder().withResourceVersion(version).build())
                .withItems(List.of(slices).stream().map(slice -> at(version, slice)).toList())
                .build()));
  }

  void listRaw(String json) {
    listing = new Answer(200, json);
  }

  void refuse(int status, String message) {
    listing = new Answer(status, JSON.asJson(status(status, message)));
  }

  Watch nextWatch() throws InterruptedException {
    return requireNonNull(watches.poll(Waits.PATIENCE.toSeconds(), SECONDS), "nobody watches");
  }

  @Override
  public MockResponse dispatch(RecordedRequest request) {
    if (!request.getPath().contains("watch=true")) {
      listings.incrementAndGet();
      Answer answer = listing;
      return new MockResponse().setResponseCode(answer.status).setBody(answer.body);
    }
    CompletableFuture<Void> closed = new CompletableFuture<>();
    return new MockResponse()
        .withWebSocketUpgrade(
            new WebSocketListener() {
              @Override
              public void onOpen(WebSocket socket, Response response) {
                watches.add(new Watch(request.getPath(), socket, closed));
              }

              @Override
              public void onClosed(WebSocket socket, int code, String reason) {
                closed.complete(null);
              }
            });
  }

  private static EndpointSlice at(String version, EndpointSlice slice) {
    return slice.edit().editMetadata().withResourceVersion(version).endMetadata().build();
  }

  private static Status status(int code, String message) {
    return new StatusBuilder().withStatus("Failure").withCode(code).withMessage(message).build();
  }
}
