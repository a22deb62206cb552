package io.evenkeel.gateway;

import io.evenkeel.origin.OriginCommand;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** The origin's own command line, among the flags that every subcommand inherits. */
@Command(
    name = "origin",
    footer = "--threads, --workers and --transport are the gateway's, and are refused here.",
    showDefaultValues = true,
    sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class OriginSubcommand implements Callable<Integer> {

  @Mixin private final OriginCommand origin = new OriginCommand();
  @Spec private CommandSpec spec;

  @Override
  public Integer call() throws IOException, InterruptedException {

    if (wasGiven("--debug")) {
      Logging.debug();
    }
    return origin.call();
  }

  private boolean wasGiven(String flag) {
    return spec.commandLine().getParseResult().hasMatchedOption(flag)
        || spec.root().commandLine().getParseResult().hasMatchedOption(flag);
  }
}
