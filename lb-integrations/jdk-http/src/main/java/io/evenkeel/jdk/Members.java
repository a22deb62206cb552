package io.evenkeel.jdk;

import io.evenkeel.core.upstream.Upstream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.util.List;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLParameters;

/** Aims the JDK's client, which knows only URIs, at one member of a service. */
final class Members {
  private Members() {}

  static URI uriAt(Upstream member, URI named) {
    // In a URI, unix:/path would be the host "unix", and a name with an underscore none.
    if (!(member.address() instanceof InetSocketAddress)
        || URI.create("//" + member.authority()).getHost() == null) {
      throw new IllegalArgumentException(member + " cannot be the host of a URI");
    }
    String query = named.getRawQuery() == null ? "" : "?" + named.getRawQuery();
    return URI.create(named.getScheme() + "://" + member.authority() + named.getRawPath() + query);
  }

  /**
   * A client with the same settings that asks for this name in TLS, and verifies it, wherever a URI
   * has an IP address. The JDK takes that name only for a whole client.
   */
  static HttpClient verifying(String name, HttpClient model) {
    SSLParameters parameters = model.sslParameters();
    parameters.setServerNames(List.of(new SNIHostName(name)));
    return copyOf(model)
        .sslContext(NamingContext.of(name, model.sslContext()))
        .sslParameters(parameters)
        .build();
  }

  /** The same client if it follows no redirects, or else one like it that does not. */
  static HttpClient withoutRedirects(HttpClient model) {
    return model.followRedirects() == HttpClient.Redirect.NEVER ? model : copyOf(model).build();
  }

  private static HttpClient.Builder copyOf(HttpClient model) {
    HttpClient.Builder copy =
        HttpClient.newBuilder()
            .sslContext(model.sslContext())
            .sslParameters(model.sslParameters())
            .version(model.version());
    model.authenticator().ifPresent(copy::authenticator);
    model.connectTimeout().ifPresent(copy::connectTimeout);
    model.cookieHandler().ifPresent(copy::cookieHandler);
    model.executor().ifPresent(copy::executor);
    model.proxy().ifPresent(copy::proxy);
    return copy;
  }
}
