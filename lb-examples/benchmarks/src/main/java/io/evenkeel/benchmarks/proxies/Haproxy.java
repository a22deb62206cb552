package io.evenkeel.benchmarks.proxies;

import io.evenkeel.benchmarks.load.Tokens;
import io.evenkeel.benchmarks.machine.Child;
import io.evenkeel.benchmarks.machine.Program;
import io.evenkeel.benchmarks.machine.Sandbox;
import io.evenkeel.benchmarks.tls.Certificate;
import io.evenkeel.benchmarks.tls.Tls;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** HAProxy, in HTTP or TCP mode. */
final class Haproxy implements Contender {
  static final String NAME = "haproxy";

  private static final Program PROGRAM = new Program("haproxy", "haproxy");

  /** The default buffer of 16 KiB would cost many more system calls. */
  private static final String LARGE_BUFFERS = "tune.bufsize 65536";

  /** Moves a body between sockets without copying it out of the kernel. */
  private static final String SPLICE = "option splice-response";

  private static final String TOKEN_RULES =
      """
      http-request set-var(txn.token) http_auth_bearer
      http-request set-var(txn.now) date
      http-request deny unless { var(txn.token),jwt_verify(RS256,%s) -m int 1 }
      http-request deny unless { var(txn.token),jwt_payload_query('$.iss') -m str %s }
      http-request deny unless { var(txn.token),jwt_payload_query('$.aud') -m str %s }
      http-request deny unless { var(txn.token),jwt_payload_query('$.exp','int'),sub(txn.now) gt 0 }
      http-request set-header X-User %%[var(txn.token),jwt_payload_query('$.sub')]
      http-request del-header Authorization
      http-response set-header X-Frame-Options DENY
      """
          .formatted(Tokens.PEM_FILE, Tokens.ISSUER, Tokens.AUDIENCE);

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Program> programs() {
    return List.of(PROGRAM);
  }

  @Override
  public String version(Sandbox sandbox) throws IOException, InterruptedException {
    return sandbox.versionFrom(PROGRAM.path(), "-v");
  }

  @Override
  public Child start(Rig rig, Workload workload, String address, List<String> origins)
      throws IOException, InterruptedException {
    String http2 = workload.isGrpc() ? " proto h2" : "";
    String servers =
        IntStream.range(0, origins.size())
            .mapToObj(i -> "server origin" + i + " " + origins.get(i) + http2)
            .collect(Collectors.joining("\n"));
    String configuration =
        """
        global
          nbthread 1
          noreuseport
          # Not a small maxconn, which would make it close idle upstream connections.
          fd-hard-limit 65536
          %s
        defaults
          timeout connect 2s
          timeout client 75s
          timeout server 60s
        listen proxy
          bind %s %s
          balance leastconn
        %s
        %s
        %s
        """
            .formatted(
                workload.hasLargeBodies() ? LARGE_BUFFERS : "",
                address,
                workload.usesTls() ? tls(rig.certificate()) : http2,
                mode(workload) + (workload.checksTokens() ? TOKEN_RULES : ""),
                workload.hasLargeBodies() ? SPLICE : "",
                servers);
    Path file = rig.sandbox().write("haproxy.cfg", configuration);
    return rig.startMeasured(NAME, List.of(PROGRAM.path(), "-db", "-f", file.toString()));
  }

  private static String tls(Certificate certificate) {
    return "ssl crt '%s' alpn h2,http/1.1 ssl-min-ver %s ciphersuites %s"
        .formatted(certificate.file(), Tls.VERSION, Tls.CIPHER);
  }

  private static String mode(Workload workload) {
    return switch (workload.protocol()) {
      case TCP -> "mode tcp";
      case HTTP, HTTPS, GRPC ->
          """
          mode http
          http-reuse always
          option forwardfor
          http-request set-header X-Forwarded-Proto %s
          """
              .formatted(workload.scheme());
    };
  }
}
