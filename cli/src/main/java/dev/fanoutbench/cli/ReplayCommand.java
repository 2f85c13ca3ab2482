package dev.fanoutbench.cli;

import dev.fanoutbench.reports.view.Phrases;
import dev.fanoutbench.support.command.HelpOption;
import dev.fanoutbench.workers.stream.StreamKeys;
import dev.fanoutbench.workers.tools.IdRange;
import dev.fanoutbench.workers.tools.PlannedChange;
import dev.fanoutbench.workers.tools.ReplayPlanner;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code fanout-bench replay}. */
@Command(
    name = "replay",
    description =
        "Prints a range of a stream, or has entries delivered again. A change needs --yes.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "%nExamples:",
      "  fanout-bench replay orders --from 15m",
      "  fanout-bench replay orders --rewind billing --from 2026-03-01T09:30:00Z --yes",
      "  fanout-bench replay orders --requeue --yes"
    })
@SuppressWarnings("NullAway.Init") // picocli fills in the stream.
final class ReplayCommand implements Callable<Integer> {
  private record Output(String plan, long entries, boolean done) {}

  @Parameters(paramLabel = "STREAM", description = "The stream's key.")
  private String stream;

  @Mixin final StreamFlags flags = new StreamFlags();

  @Option(
      names = "--from",
      paramLabel = "WHERE",
      description = "An ID, a time with its zone, or a time ago such as 15m. Default: the start.")
  private @Nullable String from;

  @Option(
      names = "--to",
      paramLabel = "WHERE",
      description = "Like --from, and inclusive. Default: the end.")
  private @Nullable String to;

  @Option(names = "--dead", description = "Print the stream's dead letters.")
  private boolean dead;

  @Option(names = "--rewind", paramLabel = "GROUP", description = "Move a group back to --from.")
  private @Nullable String rewind;

  @Option(
      names = "--create",
      paramLabel = "GROUP",
      description = "Create a group at 0, or at --from.")
  private @Nullable String create;

  @Option(names = "--requeue", description = "Move dead letters back into the stream.")
  private boolean requeue;

  @Option(names = "--group", paramLabel = "GROUP", description = "Requeue only this group's.")
  private @Nullable String group;

  @Option(names = "--yes", description = "Make the change.")
  private boolean yes;

  @Mixin final HelpOption help = new HelpOption();

  @Override
  public Integer call() throws IOException {
    validateFlags();
    IdRange range = IdRange.parse(from, to, Instant.now());
    return flags.withSession(
        session -> {
          ReplayPlanner planner = new ReplayPlanner(session, stream);
          if (rewind != null) {
            return applyIfConfirmed(planner.rewind(rewind, range));
          }
          if (create != null) {
            return applyIfConfirmed(planner.create(create, range));
          }
          if (requeue) {
            return applyIfConfirmed(planner.requeue(Optional.ofNullable(group), range));
          }
          String key = dead ? StreamKeys.deadLetters(stream) : stream;
          EntryPrinter.print(key, range.read(session, key).iterator(), flags.json);
          return 0;
        });
  }

  private void validateFlags() {
    if (Stream.of(dead, rewind != null, create != null, requeue).filter(given -> given).count()
        > 1) {
      throw new IllegalArgumentException(
          "give only one of --dead, --rewind, --create and --requeue");
    }
    if (to != null && (rewind != null || create != null)) {
      throw new IllegalArgumentException(
          "a group reads on to the end of its stream; leave --to out");
    }
    if (group != null && !requeue) {
      throw new IllegalArgumentException(
          "--group goes with --requeue; --rewind and --create take the group's name");
    }
  }

  private int applyIfConfirmed(PlannedChange change) throws IOException {
    if (!yes) {
      flags.print(
          new Output(change.plan(), change.entries(), false),
          List.of("This would " + change.plan() + "."));
      throw new IllegalArgumentException("nothing was changed; add --yes to do it");
    }
    System.err.println(Phrases.printable("About to " + change.plan() + "."));
    long entries = change.action().getAsLong();
    flags.print(
        new Output(change.plan(), entries, true),
        List.of("Done, for " + ReplayPlanner.formatEntries(entries) + "."));
    return 0;
  }
}
