package io.evenkeel.benchmarks.pool;

import io.evenkeel.benchmarks.machine.BenchmarkException;
import java.io.PrintStream;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs a benchmark under JMH, each case in a JVM of its own. */
record Harness(List<Strategy> strategies, int iterationMillis, PrintStream progress) {
  static final int WARM_UPS = 3;
  static final int ITERATIONS = 4;

  List<Timing> run(Class<?> benchmark, int threads) {
    TimeValue iteration = TimeValue.milliseconds(iterationMillis);
    Options options =
        new OptionsBuilder()
            .include(Pattern.quote(benchmark.getName() + "."))
            .param("strategy", strategies.stream().map(Strategy::name).toArray(String[]::new))
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.NANOSECONDS)
            .threads(threads)
            .forks(1)
            .warmupIterations(WARM_UPS)
            .warmupTime(iteration)
            .measurementIterations(ITERATIONS)
            .measurementTime(iteration)
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true)
            .build();
    try {
      return new Runner(
              options, OutputFormatFactory.createFormatInstance(progress, VerboseMode.NORMAL))
          .run().stream().map(Harness::timing).toList();
    } catch (RunnerException e) {
      throw new BenchmarkException("The run is void: " + e.getMessage(), e);
    }
  }

  private static Timing timing(RunResult result) {
    BenchmarkParams params = result.getParams();
    String strategy = params.getParam("strategy");
    var allocated = result.getSecondaryResults().get("gc.alloc.rate.norm");
    return new Timing(
        strategy == null ? "" : Strategy.valueOf(strategy).toString(),
        Integer.parseInt(Objects.requireNonNullElse(params.getParam("members"), "0")),
        params.getThreads(),
        Boolean.parseBoolean(params.getParam("mostlyDown")),
        result.getPrimaryResult().getScore(),
        allocated == null ? Double.NaN : allocated.getScore());
  }
}
