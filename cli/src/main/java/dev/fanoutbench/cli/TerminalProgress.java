package dev.fanoutbench.cli;

import dev.fanoutbench.chaos.run.RunProgress;
import dev.fanoutbench.experiments.run.ProgressListener;
import dev.fanoutbench.reports.view.Phrases;
import java.util.Locale;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import org.jspecify.annotations.Nullable;

/** Progress on standard error: a bar on a terminal, and elsewhere a line per run. */
final class TerminalProgress implements ProgressListener, AutoCloseable {
  /** Set by the launcher, since Java cannot tell whether standard error is a terminal. */
  private static final boolean ON_TERMINAL = Boolean.getBoolean("fanoutbench.terminal");

  private static final int REDRAW_MS = 250;
  private static final int BAR_CHARS = 20;

  private @Nullable ProgressBar bar;
  private volatile State state = new State("", 0, 1, new RunProgress());

  /** The current run, after {@code done} of {@code total} runs have finished. */
  private record State(String description, int done, int total, RunProgress run) {}

  @Override
  public void runStarted(String description, int done, int total) {
    if (!ON_TERMINAL) {
      System.err.printf("[%d/%d] %s%n", done + 1, total, description);
      return;
    }
    state = new State(description, done, total, new RunProgress());
    if (bar == null) {
      bar =
          new ProgressBarBuilder()
              .setRenderer((ignored, columns) -> render(columns))
              .setUpdateIntervalMillis(REDRAW_MS)
              .continuousUpdate()
              .clearDisplayOnFinish()
              .build();
    }
  }

  @Override
  public void notice(String sentence) {
    close();
    bar = null;
    System.err.println(Phrases.printable(sentence));
  }

  @Override
  public void follow(RunProgress run) {
    State current = state;
    state = new State(current.description, current.done, current.total, run);
  }

  /** Formats a line exactly {@code columns} wide. The description is last, as it may be cut. */
  private static String line(double share, String phase, String description, int columns) {
    int filled = (int) (share * BAR_CHARS);
    String line =
        String.format(
            Locale.ROOT,
            "%3d%% [%s%s] %-15s %s",
            (int) (share * 100),
            "=".repeat(filled),
            " ".repeat(BAR_CHARS - filled),
            phase,
            Phrases.printable(description));
    int width = Math.max(0, columns);
    return (line + " ".repeat(width)).substring(0, width);
  }

  private String render(int columns) {
    State now = state;
    return line(
        Math.min(1, (now.done + now.run.share()) / now.total),
        now.run.phase(),
        (now.done + 1) + "/" + now.total + " " + now.description,
        columns);
  }

  @Override
  public void close() {
    if (bar != null) {
      bar.close();
    }
  }
}
