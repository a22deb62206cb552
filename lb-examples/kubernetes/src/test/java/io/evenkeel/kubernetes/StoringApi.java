package io.evenkeel.kubernetes;

import io.evenkeel.netty.testing.Waits;
import io.fabric8.kubernetes.client.server.mock.KubernetesCrudDispatcher;
import io.fabric8.mockwebserver.http.MockResponse;
import io.fabric8.mockwebserver.http.Response;
import io.fabric8.mockwebserver.http.WebSocket;
import io.fabric8.mockwebserver.http.WebSocketListener;
import java.util.concurrent.CompletableFuture;

/** fabric8's in-memory API, which stores objects and tells watches of their changes. */
final class StoringApi extends KubernetesCrudDispatcher {
  /** It keeps no history, so a deletion before the watch has opened is never told. */
  final CompletableFuture<Void> watched = new CompletableFuture<>();

  @Override
  public MockResponse handleWatch(String path) {
    MockResponse response = super.handleWatch(path);
    WebSocketListener watch = response.getWebSocketListener();
    return response.withWebSocketUpgrade(
        new WebSocketListener() {
          @Override
          public void onOpen(WebSocket socket, Response upgrade) {
            watch.onOpen(socket, upgrade);
            watched.complete(null);
          }

          @Override
          public void onClosed(WebSocket socket, int code, String reason) {
            // It waits for its sends to end, and they for the event loop that calls this.
            Waits.inBackground(
                () -> {
                  watch.onClosed(socket, code, reason);
                  return null;
                });
          }
        });
  }
}
