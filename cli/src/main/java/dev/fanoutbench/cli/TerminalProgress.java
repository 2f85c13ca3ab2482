package dev.fanoutbench.cli;

import dev.fanoutbench.experiments.Progress;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Progress on standard error: a bar on a terminal, and elsewhere a line per run. */
final class TerminalProgress implements Progress, AutoCloseable {
  /** Set by the launcher, since Java cannot tell for standard error. */
  private static final boolean ON_TERMINAL = Boolean.getBoolean("fanoutbench.terminal");

  private @Nullable ProgressBar bar;

  @Override
  public void begins(String description, int done, int total) {
    if (!ON_TERMINAL) {
      System.err.printf("[%d/%d] %s%n", done + 1, total, description);
      return;
    }
    if (bar == null) {
      bar =
          new ProgressBarBuilder()
              .setTaskName("Runs")
              .setInitialMax(total)
              .setStyle(ProgressBarStyle.ASCII)
              .continuousUpdate()
              .clearDisplayOnFinish()
              .build();
    }
    bar.maxHint(total).stepTo(done).setExtraMessage(description);
  }

  @Override
  public void close() {
    if (bar != null) {
      bar.close();
    }
  }
}
