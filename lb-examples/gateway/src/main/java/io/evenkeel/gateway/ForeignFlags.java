package io.evenkeel.gateway;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/**
 * Refuses flags that a subcommand would ignore: one might take --threads for the size of the
 * origin's pool, or trust --check to open no socket.
 */
final class ForeignFlags {
  private static final List<String> NEED_A_FILE =
      List.of("--file", "--check", "--strict", "--request", "--header", "--take-over", "--workers");
  private static final List<String> NEED_A_GATEWAY = List.of("--threads", "--transport");

  private ForeignFlags() {}

  static void refuse(ParseResult main) {
    for (ParseResult sub : main.subcommands()) {
      List<String> foreign = new ArrayList<>(NEED_A_FILE);
      if (!(sub.commandSpec().userObject() instanceof DemoCommand)) {
        foreign.addAll(NEED_A_GATEWAY);
      }
      for (String flag : foreign) {
        if (main.hasMatchedOption(flag) || sub.hasMatchedOption(flag)) {
          throw new ParameterException(
              sub.commandSpec().commandLine(),
              flag + " does not apply to " + sub.commandSpec().name());
        }
      }
    }
  }
}
