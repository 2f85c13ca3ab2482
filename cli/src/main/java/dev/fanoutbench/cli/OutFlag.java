package dev.fanoutbench.cli;

import dev.fanoutbench.reports.files.ResultFolder;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where results go. */
final class OutFlag {
  @Option(
      names = "--out",
      order = 22,
      paramLabel = "DIR",
      description = "Default: results/<time>-<name>.")
  private @Nullable Path out;

  Path folderFor(String name) {
    String time =
        DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss")
            .format(LocalDateTime.now(ZoneId.systemDefault()));
    return out != null ? out : Path.of("results", time + "-" + ResultFolder.slug(name));
  }
}
