package io.evenkeel.benchmarks.load;

import io.evenkeel.benchmarks.machine.Program;
import io.evenkeel.benchmarks.machine.Sandbox;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** HTTP/1.1. Each subclass sends another kind of request. */
public class Wrk implements LoadGenerator {
  private static final String SCRIPT = "requests.lua";

  private final int connections;
  private final List<String> arguments;

  private Wrk(int connections, String... arguments) {
    this.connections = connections;
    this.arguments = List.of(arguments);
  }

  public static Wrk keepingAlive(int connections) {
    return new Wrk(connections);
  }

  public static Wrk reconnecting(int connections) {
    return new Wrk(connections, "-H", "Connection: close");
  }

  public static Wrk posting(int connections, int bytes) {
    return new Wrk(connections, "-H", "Content-Type: application/json", "-s", SCRIPT) {
      @Override
      public void prepare(Sandbox sandbox) throws IOException, InterruptedException {
        sandbox.write(SCRIPT, "wrk.method = 'POST'\nwrk.body = string.rep('1', " + bytes + ")\n");
      }
    };
  }

  /** The users take turns, each with a token of their own. */
  public static Wrk withTokens(int connections, int users) {
    return new Wrk(connections, "-s", SCRIPT) {
      private Map<String, String> credentials = Map.of();

      @Override
      public void prepare(Sandbox sandbox) throws IOException, InterruptedException {
        Tokens tokens = new Tokens(users);
        tokens.writeKeys(sandbox);
        credentials = Map.of("Authorization", "Bearer " + tokens.signed().get(0));
        sandbox.write(
            SCRIPT,
            """
            local requests, turn = {}, 0
            function init()
              for user, token in ipairs({'%s'}) do
                wrk.headers['Authorization'] = 'Bearer ' .. token
                requests[user] = wrk.format()
              end
            end
            function request()
              turn = turn %% #requests + 1
              return requests[turn]
            end
            """
                .formatted(String.join("', '", tokens.signed())));
      }

      @Override
      public Map<String, String> credentials() {
        return credentials;
      }
    };
  }

  @Override
  public Program program() {
    return new Program("wrk", "wrk");
  }

  @Override
  public String version(Sandbox sandbox) throws IOException, InterruptedException {
    return sandbox.versionFrom(program().path(), "-v");
  }

  @Override
  public List<String> command(URI url, Duration duration) {
    List<String> command =
        new ArrayList<>(
            List.of(
                program().path(), "-t1", "-c" + connections, "-d" + duration.toSeconds() + "s"));
    command.addAll(RequestFields.asArguments());
    command.addAll(arguments);
    command.add(url.toString());
    return command;
  }

  @Override
  public long answeredRequests(String output) {
    return WrkReport.answeredRequests(output);
  }
}
