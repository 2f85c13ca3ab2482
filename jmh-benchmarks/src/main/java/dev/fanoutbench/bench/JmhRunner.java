package dev.fanoutbench.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.impl.api.Sockets;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.redis.RedisSource;
import dev.fanoutbench.reports.files.FolderLock;
import dev.fanoutbench.reports.files.JmhFile;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.render.RenderedReport;
import dev.fanoutbench.reports.result.JmhResult;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.support.EnumNames;
import dev.fanoutbench.support.Failures;
import dev.fanoutbench.testbed.monitor.MachineInfo;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.results.format.ResultFormatFactory;
import org.openjdk.jmh.results.format.ResultFormatType;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormat;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs the benchmarks through JMH, whose own output goes to standard error. */
public final class JmhRunner {

  private static final List<String> QUICK =
      List.of(LatencyBenchmark.class.getName(), ThroughputBenchmark.class.getName());

  private final CommandLineOptions jmhOptions;
  private final boolean quick;
  private final OutputFormat progress;

  /** Thrown when a benchmark fails, for example because a frame is lost. */
  public static final class BenchmarkFailedException extends Exception {
    BenchmarkFailedException(String message, Throwable cause) {
      super(message, cause);
    }
  }

  /** {@code arguments} are JMH's command-line options. */
  public JmhRunner(List<String> arguments, boolean quick) {
    try {
      this.jmhOptions = new CommandLineOptions(arguments.toArray(String[]::new));
    } catch (CommandLineOptionException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
    this.quick = quick;
    this.progress =
        OutputFormatFactory.createFormatInstance(
            System.err, jmhOptions.verbosity().orElse(VerboseMode.NORMAL));
    if (jmhOptions.getThreads().orElse(1) != 1) {
      throw new IllegalArgumentException("the benchmarks run on one thread; leave -t out");
    }
    checkNames("strategy", Strategy.class);
    checkNames("driver", Driver.class);
    checkNames("sockets", Sockets.class);
  }

  /** Handles JMH's listing options, such as {@code -l}. Returns whether one was given. */
  public boolean listIfAsked() {
    if (jmhOptions.shouldList()) {
      new Runner(jmhOptions).list();
    } else if (jmhOptions.shouldListWithParams()) {
      new Runner(jmhOptions).listWithParams(jmhOptions);
    } else if (jmhOptions.shouldListProfilers()) {
      jmhOptions.listProfilers();
    } else if (jmhOptions.shouldListResultFormats()) {
      jmhOptions.listResultFormats();
    } else {
      return false;
    }
    return true;
  }

  /** Runs the benchmarks, saves the results in {@code out}, and returns their tables as text. */
  public String run(RedisSource redis, Path out, String command)
      throws IOException, BenchmarkFailedException {
    if (!(redis instanceof RedisSource.Binary binary)) {
      throw new IllegalArgumentException(
          "the benchmarks start and configure their own Redis; give --redis a server program");
    }
    Options options = options(binary);
    if (BenchmarkList.defaultList()
        .find(progress, options.getIncludes(), options.getExcludes())
        .isEmpty()) {
      throw new IllegalArgumentException(
          "no benchmark matches " + options.getIncludes() + "; list them with bench -l");
    }
    try (FolderLock lock = new FolderLock(out)) {
      OutputFormat saving =
          FinishedBenchmarks.observe(
              progress,
              finished -> {
                save(finished, lock.folder(), command, true);
                var unused = RenderedReport.render(lock.folder());
              });
      save(new Runner(options, saving).run(), lock.folder(), command, false);
      return RenderedReport.render(lock.folder()).text();
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    } catch (RunnerException e) {
      if (e.getCause() == null) {
        throw new SetupException("JMH cannot run: " + e.getMessage(), e);
      }
      Throwable[] thrown = e.getCause().getSuppressed();
      throw new BenchmarkFailedException(
          "a benchmark failed: " + Failures.rootMessage(thrown.length > 0 ? thrown[0] : e), e);
    }
  }

  private static void save(
      Collection<RunResult> results, ResultFolder folder, String command, boolean unfinished)
      throws IOException {
    ByteArrayOutputStream json = new ByteArrayOutputStream();
    ResultFormatFactory.getInstance(ResultFormatType.JSON, new PrintStream(json, true, UTF_8))
        .writeOut(results);
    JmhFile.save(
        folder,
        json.toString(UTF_8),
        new JmhResult.Origin(ScenarioResult.FORMAT, MachineInfo.describe(), command, unfinished));
  }

  private Options options(RedisSource.Binary redis) {
    List<String> jvm = new ArrayList<>(jmhOptions.getJvmArgsAppend().orElse(List.of()));
    jvm.add("-D" + RedisFixture.REDIS_PROPERTY + "=" + redis.path());
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .parent(jmhOptions)
            .jvmArgsAppend(jvm.toArray(String[]::new))
            .shouldFailOnError(jmhOptions.shouldFailOnError().orElse(true));
    if (jmhOptions.getProfilers().isEmpty() && !quick) {
      options.addProfiler(GCProfiler.class);
    }
    if (quick) {
      options.forks(jmhOptions.getForkCount().orElse(1));
      options.param(
          "strategy",
          jmhOptions
              .getParameter("strategy")
              .orElse(List.of("pubsub", "streams"))
              .toArray(String[]::new));
    }
    if (jmhOptions.getIncludes().isEmpty()) {
      (quick ? QUICK : List.of(JmhRunner.class.getPackageName())).forEach(options::include);
    }
    return options.build();
  }

  private <E extends Enum<E>> void checkNames(String parameter, Class<E> type) {
    jmhOptions
        .getParameter(parameter)
        .orElse(List.of())
        .forEach(name -> EnumNames.parse(type, name));
  }
}
