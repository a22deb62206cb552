package io.evenkeel.benchmarks.tls;

import io.evenkeel.benchmarks.machine.Program;
import io.evenkeel.benchmarks.machine.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The TLS that every proxy must speak. */
public final class Tls {
  public static final Program OPENSSL = new Program("openssl", "openssl");
  public static final String VERSION = "TLSv1.3";
  public static final String CIPHER = "TLS_AES_128_GCM_SHA256";

  private static final String CLIENT_CONFIGURATION =
      """
      openssl_conf = init
      [init]
      ssl_conf = ssl
      [ssl]
      system_default = client
      [client]
      MinProtocol = %s
      Ciphersuites = %s
      """
          .formatted(VERSION, CIPHER);

  private Tls() {}

  /**
   * Makes an OpenSSL client offer nothing else, so a proxy agrees or fails. wrk has no option for
   * it.
   */
  public static List<String> restrict(Sandbox sandbox, List<String> client)
      throws IOException, InterruptedException {
    Path file = sandbox.write("client.cnf", CLIENT_CONFIGURATION);
    return Stream.concat(Stream.of("env", "OPENSSL_CONF=" + file), client.stream()).toList();
  }
}
