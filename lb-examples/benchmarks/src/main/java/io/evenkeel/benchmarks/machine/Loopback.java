package io.evenkeel.benchmarks.machine;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** Hands out free ports on the loopback address, and fetches from them. */
public final class Loopback {
  private static final String HOST = "127.0.0.1";
  private static final int PORT_ATTEMPTS = 100;
  private static final int TIMEOUT_MILLIS = 5_000;

  private final Set<Integer> handedOut = new HashSet<>();

  /** A "host:port" that is free now, and that this object has not returned before. */
  public String freeAddress() throws IOException {
    for (int attempt = 0; attempt < PORT_ATTEMPTS; attempt++) {
      try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        if (handedOut.add(socket.getLocalPort())) {
          return HOST + ":" + socket.getLocalPort();
        }
      }
    }
    throw new BenchmarkException("Found no free port on " + HOST + ".");
  }

  /** The body at the URL. Any status but 200 is an IOException. */
  public static byte[] get(URI url, @Nullable SSLSocketFactory tls) throws IOException {
    return get(url, tls, Map.of());
  }

  /** The same, with these headers. */
  public static byte[] get(URI url, @Nullable SSLSocketFactory tls, Map<String, String> headers)
      throws IOException {
    var connection = (HttpURLConnection) url.toURL().openConnection(Proxy.NO_PROXY);
    if (tls != null && connection instanceof HttpsURLConnection secure) {
      secure.setSSLSocketFactory(tls);
    }
    headers.forEach(connection::setRequestProperty);
    connection.setConnectTimeout(TIMEOUT_MILLIS);
    connection.setReadTimeout(TIMEOUT_MILLIS);
    connection.setInstanceFollowRedirects(false);
    try {
      if (connection.getResponseCode() != HttpURLConnection.HTTP_OK) {
        throw new IOException(url + " answered " + connection.getResponseCode());
      }
      return connection.getInputStream().readAllBytes();
    } finally {
      connection.disconnect();
    }
  }
}
