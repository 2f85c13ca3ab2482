package dev.fanoutbench.cli;

import dev.fanoutbench.reports.view.NumberFormats;
import dev.fanoutbench.support.Units;
import dev.fanoutbench.support.command.HelpOption;
import dev.fanoutbench.workers.tools.MemoryEstimate;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code fanout-bench size}. */
@Command(
    name = "size",
    description = "Measures the memory that a stream will take, on a scratch stream.",
    sortOptions = false,
    footer = {"%nExample:", "  fanout-bench size --rate 50 --retention 24h --payload 500"})
@SuppressWarnings("NullAway.Init") // picocli fills in the required options.
final class SizeCommand implements Callable<Integer> {
  @Option(names = "--rate", required = true, paramLabel = "N", description = "Entries per second.")
  private double rate;

  @Option(
      names = "--retention",
      required = true,
      paramLabel = "TIME",
      description = "How long they are kept.")
  private Duration retention;

  @Option(
      names = "--payload",
      required = true,
      paramLabel = "SIZE",
      description = "The bytes in an entry's one field.")
  private String payload;

  @Mixin final StreamFlags flags = new StreamFlags();

  @Mixin final HelpOption help = new HelpOption();

  @Override
  public Integer call() throws IOException {
    long payloadBytes = Units.bytes(payload);
    return flags.withSession(
        session -> {
          MemoryEstimate estimate = MemoryEstimate.measure(session, rate, retention, payloadBytes);
          flags.print(estimate, lines(estimate));
          return 0;
        });
  }

  private static List<String> lines(MemoryEstimate estimate) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "memory     %s of maxmemory, without pending lists or room for a fork"
            .formatted(StreamFlags.formatBytes(estimate.bytes())));
    lines.add(
        "per entry  %s bytes, %s"
            .formatted(
                NumberFormats.decimal(estimate.bytesPerEntry()),
                estimate.calculated()
                    ? "calculated from the way Redis stores a stream"
                    : "measured on " + NumberFormats.count((double) estimate.sampledEntries())));
    lines.add("trim       MAXLEN ~ " + estimate.maxlen());
    estimate.notes().forEach(note -> lines.add("Note: " + note));
    return lines;
  }
}
