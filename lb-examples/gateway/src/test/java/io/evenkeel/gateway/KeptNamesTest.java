package io.evenkeel.gateway;

import static io.evenkeel.netty.testing.Waits.eventually;
import static io.evenkeel.netty.testing.Wire.head;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.gateway.config.ConfigFile;
import io.evenkeel.gateway.server.Gateway;
import io.evenkeel.netty.testing.Pki;
import io.evenkeel.netty.testing.Rig;
import io.evenkeel.netty.testing.Wire;
import io.evenkeel.netty.transport.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** The names that dashboards and scripts rely on, as a running gateway and the manual give them. */
class KeptNamesTest {
  private static final Pattern TAG = Pattern.compile("(\\w+)=\"([^\"]*)\"");
  private static final Set<String> TAGS_FROM_THE_FILE =
      Set.of("subject", "listener", "route", "pool", "upstream");

  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;
  private Gateway gateway;

  @BeforeEach
  void startAndServeARequest() throws Exception {
    new Pki(folder).issue("api.test");
    String text =
        """
        listeners: [{bind: "127.0.0.1:0", pool: app}, {bind: "127.0.0.1:0", protocol: tcp, pool: app},
          {bind: "127.0.0.1:0", pool: app, tls: {certificate: api.test.pem, key: api.test.key}}]
        pools: {app: {upstreams: ["%s"]}}
        admin: {bind: "127.0.0.1:0"}
        access-log: access.jsonl
        """
            .formatted(rig.origin().answering("hello").upstream());
    String name = folder.resolve("gateway.yaml").toString();
    gateway = rig.own(Gateway.start(() -> ConfigFile.parse(name, text), Transport.best(), 1));
    connect(gateway.addresses().get(0)).ask("GET /");
    // A request is counted after its response has been sent.
    eventually(() -> assertThat(admin("/metrics")).contains("status=\"2xx\"} 1.0"));
  }

  private Wire connect(String address) {
    return rig.connect(Integer.parseInt(address.substring(address.indexOf(':') + 1)));
  }

  private String admin(String path) {
    try (Wire wire = connect(gateway.adminAddress())) {
      return wire.send(head("GET " + path + " HTTP/1.1", "Host: 127.0.0.1")).message().body;
    }
  }

  private static String manual(String page) throws IOException {
    return Files.readString(Path.of("../../docs", page));
  }

  private static List<String> found(String pattern, String text) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .map(it -> it.group(1))
        .distinct()
        .toList();
  }

  private static void assertNamedIn(String page, Stream<String> names) throws IOException {
    String text = manual(page);
    assertThat(names)
        .isNotEmpty()
        .filteredOn(
            name ->
                !Pattern.compile("[` ]" + Pattern.quote(name) + "[]`? ]")
                    .matcher(text.replace('[', ' '))
                    .find())
        .as("missing from docs/" + page)
        .isEmpty();
  }

  /** Its name, its type and its tags, with the values of those that the gateway chooses. */
  private static String describe(String family) {
    Map<String, Set<String>> tags = new TreeMap<>();
    TAG.matcher(family)
        .results()
        .forEach(
            tag ->
                tags.computeIfAbsent(tag.group(1), unused -> new LinkedHashSet<>())
                    .add(tag.group(2)));
    return family.lines().findFirst().orElseThrow()
        + tags.keySet().stream()
            .map(
                tag ->
                    " "
                        + tag
                        + (TAGS_FROM_THE_FILE.contains(tag)
                            ? ""
                            : "=" + String.join(",", tags.get(tag))))
            .collect(joining());
  }

  @Test
  void theMetersAreThoseOfTheListAndTheManual() throws IOException {
    String page = admin("/metrics");
    List<String> meters =
        Stream.of(page.split("# TYPE "))
            .filter(family -> family.startsWith("evenkeel_"))
            .map(KeptNamesTest::describe)
            .toList();
    assertThat(meters)
        .containsExactlyInAnyOrderElementsOf(
            Files.readAllLines(Path.of("src/test/resources/compatibility/meters.txt")));
    String withoutAffixes =
        "# TYPE evenkeel_(?:pool|upstream|http|tcp|memory)_(\\w+?)(?:_bytes|_seconds)?(?:_total|_max)? ";
    assertNamedIn(
        "observability.md",
        found(withoutAffixes, page).stream().map(name -> name.replace('_', '.')));
  }

  @Test
  void theAccessLogKeepsItsFields() throws IOException {
    connect(gateway.addresses().get(0)).ask("CONNECT a.test:1");
    Path log = folder.resolve("access.jsonl");
    eventually(() -> assertThat(log).content().hasLineCount(2).endsWith("\n"));
    List<String> fields = found("\"(\\w+)\":", Files.readString(log));
    assertThat(fields)
        .containsExactlyInAnyOrder(
            "time",
            "listener",
            "protocol",
            "client",
            "method",
            "host",
            "target",
            "route",
            "pool",
            "upstream",
            "attempts",
            "status",
            "bytesReceived",
            "bytesSent",
            "connectMs",
            "headMs",
            "durationMs",
            "failure");
    assertNamedIn("observability.md", fields.stream());
  }

  @Test
  void theStatusKeepsItsFields() throws IOException {
    eventually(() -> assertThat(admin("/status")).contains("latencyMs"));
    List<String> fields =
        found("\"(\\w+)\":(?![\\[{])", admin("/status").replaceFirst("\"failures\":.*", ""));
    assertThat(fields)
        .containsExactlyInAnyOrder(
            "address",
            "available",
            "inFlight",
            "weight",
            "effectiveWeight",
            "requests",
            "errors",
            "usable",
            "state",
            "reason",
            "latencyMs",
            "unanswered",
            "queued",
            "shed",
            "hedgesSent",
            "hedgesWon",
            "bind",
            "summary",
            "subject",
            "expiresMs",
            "due",
            "usedBytes",
            "limitBytes");
    assertNamedIn("gateway.md", fields.stream());
  }

  @Test
  void theReferenceNamesEveryAdminRouteCommandAndFlag() throws IOException {
    assertNamedIn("gateway.md", found("(/\\w*)", admin("/no-such-route")).stream());
    CommandLine main = Main.commandLine();
    assertNamedIn("gateway.md", main.getSubcommands().keySet().stream());
    assertNamedIn(
        "gateway.md",
        Stream.concat(Stream.of(main), main.getSubcommands().values().stream())
            .flatMap(command -> command.getCommandSpec().options().stream())
            .filter(option -> !option.hidden())
            .flatMap(option -> Stream.of(option.names())));
  }
}
