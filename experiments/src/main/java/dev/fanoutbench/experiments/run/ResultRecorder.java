package dev.fanoutbench.experiments.run;

import dev.fanoutbench.chaos.run.NodeWatcher;
import dev.fanoutbench.chaos.run.RunProgress;
import dev.fanoutbench.chaos.run.RunRequest;
import dev.fanoutbench.chaos.run.RunTooShortException;
import dev.fanoutbench.chaos.run.ScenarioRunner;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.reports.files.FolderLock;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.render.RenderedReport;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.reports.result.SuiteResult;
import dev.fanoutbench.support.Failures;
import dev.fanoutbench.testbed.fleet.ProgramBuild;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/**
 * Saves a running experiment's results in its folder. The last saved result gets its reports
 * however the experiment ends, even on Ctrl-C, so an interruption loses one run at most.
 * Thread-safe.
 */
public final class ResultRecorder implements AutoCloseable {
  private final FolderLock lock;
  private final ScenarioRunner runner;
  private final ProgressListener progress;
  private final Runnable removeShutdownHook;
  private int runs;
  private boolean unreported;
  private boolean closed;

  public ResultRecorder(ExperimentContext context, Path out) throws IOException {
    lock = new FolderLock(out);
    runner =
        new ScenarioRunner(
            context.workspace(),
            context.redis(),
            lock.folder(),
            context.tracedClients(),
            context.sharding());
    progress = context.progress();
    removeShutdownHook = context.workspace().onShutdown(this::close);
  }

  public ResultFolder folder() {
    return lock.folder();
  }

  /** Steps that can start again from the first one. */
  public interface Attempt<T> {
    T run() throws IOException, InterruptedException;
  }

  /** Repeats an attempt until no run is too short. {@link DurationFit} limits how often one is. */
  public <T> T untilRunsFit(Attempt<T> attempt) throws IOException, InterruptedException {
    while (true) {
      try {
        return attempt.run();
      } catch (RunTooShortException tooShort) {
        if (tooShort.getSuppressed().length > 0) {
          Throwable failure = tooShort.getSuppressed()[0];
          throw new SetupException("clean-up failed: " + Failures.rootMessage(failure), failure);
        }
        progress.notice(tooShort.getMessage() + " Starting again.");
      }
    }
  }

  /** Executes one run, in a folder named after {@code description}. */
  public RunResult run(
      Variant variant,
      ProgramBuild build,
      int repeat,
      long seed,
      String description,
      NodeWatcher watcher)
      throws IOException, InterruptedException {
    RunProgress state = new RunProgress();
    progress.follow(state);
    return runner.run(
        new RunRequest(
            variant, build, repeat, seed, folder().newRunFolder(++runs, description), watcher),
        state);
  }

  public synchronized void save(ScenarioResult result) throws IOException {
    if (!closed) {
      folder().save(result);
      unreported = true;
    }
  }

  public synchronized void save(SuiteResult suite) throws IOException {
    if (!closed) {
      folder().save(suite);
      unreported = true;
    }
  }

  public synchronized RenderedReport report() throws IOException {
    unreported = false;
    return RenderedReport.render(folder());
  }

  @Override
  public synchronized void close() {
    closed = true;
    try (lock) {
      if (unreported) {
        var unused = report();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      removeShutdownHook.run();
    }
  }
}
