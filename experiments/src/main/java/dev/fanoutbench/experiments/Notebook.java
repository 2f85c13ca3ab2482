package dev.fanoutbench.experiments;

import dev.fanoutbench.chaos.run.RunProgress;
import dev.fanoutbench.chaos.run.Runner;
import dev.fanoutbench.chaos.run.Trial;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.reports.files.Claim;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.render.Report;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Run;
import dev.fanoutbench.reports.result.Survey;
import dev.fanoutbench.testbed.fleet.Build;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/**
 * The folder of an experiment that is under way. What was saved last gets its reports however the
 * experiment ends, also on Ctrl-C, so an interruption loses one run at most. Thread-safe.
 */
final class Notebook implements AutoCloseable {
  private final Claim claim;
  private final Runner runner;
  private final Progress progress;
  private final Runnable forget;
  private int runs;
  private boolean unreported;
  private boolean closed;

  Notebook(Lab lab, Path out) throws IOException {
    claim = new Claim(out);
    runner = new Runner(lab.workspace(), lab.redis(), claim.folder(), lab.traced(), lab.sharding());
    progress = lab.progress();
    forget = lab.workspace().onShutdown(this::close);
  }

  ResultFolder folder() {
    return claim.folder();
  }

  /** Plays one run, whose folder is named after {@code description}. */
  Run play(Variant variant, Build build, int repeat, long seed, String description)
      throws IOException, InterruptedException {
    RunProgress state = new RunProgress();
    progress.follow(state);
    return runner.play(
        new Trial(variant, build, repeat, seed, folder().newRunFolder(++runs, description)), state);
  }

  synchronized void save(Result result) throws IOException {
    if (!closed) {
      folder().save(result);
      unreported = true;
    }
  }

  synchronized void save(Survey survey) throws IOException {
    if (!closed) {
      folder().save(survey);
      unreported = true;
    }
  }

  synchronized Report report() throws IOException {
    unreported = false;
    return Report.render(folder());
  }

  @Override
  public synchronized void close() {
    closed = true;
    try (claim) {
      if (unreported) {
        var unused = report();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      forget.run();
    }
  }
}
