package io.evenkeel.origin;

import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** Runs the server without the gateway. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    CommandLine command = new CommandLine(new OriginCommand()).setExpandAtFiles(false);
    // Not an option of the command, since as a subcommand it inherits its parent's.
    command
        .getCommandSpec()
        .addOption(
            OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Print this help.")
                .build());
    System.exit(command.execute(args));
  }
}
