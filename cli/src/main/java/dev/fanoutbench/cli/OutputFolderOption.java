package dev.fanoutbench.cli;

import dev.fanoutbench.reports.files.ResultFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --out} option, which names the result folder. */
final class OutputFolderOption {
  @Option(
      names = "--out",
      order = 22,
      paramLabel = "DIR",
      description = "Default: results/<time>-<name>.")
  private @Nullable Path out;

  Path folderFor(String name) {
    if (out != null) {
      return out;
    }
    String time =
        DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss")
            .format(LocalDateTime.now(ZoneId.systemDefault()));
    return IntStream.iterate(1, number -> number + 1)
        .mapToObj(
            number ->
                Path.of(
                    "results",
                    time + "-" + ResultFolder.slug(name) + (number == 1 ? "" : "-" + number)))
        .filter(folder -> !Files.exists(folder))
        .findFirst()
        .orElseThrow();
  }
}
