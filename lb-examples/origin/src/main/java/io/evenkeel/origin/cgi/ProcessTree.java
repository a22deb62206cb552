package io.evenkeel.origin.cgi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A script and all that it starts. A process whose parent has gone is nobody's descendant, so where
 * there is {@code setsid} the script gets a session of its own, by which its orphans are known.
 */
final class ProcessTree implements AutoCloseable {
  private static final int MAX_ROUNDS = 100;
  private static final List<String> SETSID =
      Stream.of("/usr/bin/setsid", "/bin/setsid")
          .filter(program -> Files.isExecutable(Path.of(program)))
          .limit(1)
          .toList();

  final Process script;

  /** setsid becomes the script, whose process id is therefore the session's too. */
  ProcessTree(ProcessBuilder builder, Path program) throws IOException {
    List<String> command = Stream.concat(SETSID.stream(), Stream.of(program.toString())).toList();
    script = builder.command(command).start();
  }

  /** Kills them all, and looks again for any that were forked meanwhile. */
  @Override
  public void close() {
    Set<ProcessHandle> killed = new HashSet<>();
    boolean foundMore = true;
    for (int round = 0; foundMore && round < MAX_ROUNDS; round++) {
      foundMore = false;
      for (ProcessHandle member : members()) {
        if (killed.add(member)) {
          member.destroyForcibly();
          foundMore = true;
        }
      }
    }
    script.destroyForcibly(); // Also closes the pipes.
  }

  private List<ProcessHandle> members() {
    if (script.isAlive()) {
      return Stream.of(Stream.of(script.toHandle()), script.descendants(), session())
          .flatMap(members -> members)
          .toList();
    }
    // An id is not given out while a session has it. So if it is in use, the session is another's.
    return ProcessHandle.of(script.pid()).isPresent() ? List.of() : session().toList();
  }

  private Stream<ProcessHandle> session() {
    return SETSID.isEmpty()
        ? Stream.empty()
        : ProcessHandle.allProcesses().filter(this::isInSession);
  }

  private boolean isInSession(ProcessHandle process) {
    try {
      String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"), ISO_8859_1);
      // After the name, which may hold anything: state, parent, group, session.
      String[] fields = stat.substring(stat.lastIndexOf(')') + 1).trim().split(" ", 5);
      return fields.length == 5 && fields[3].equals(Long.toString(script.pid()));
    } catch (IOException gone) {
      return false;
    }
  }
}
