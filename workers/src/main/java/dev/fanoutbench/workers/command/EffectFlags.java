package dev.fanoutbench.workers.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fanoutbench.support.Threads;
import dev.fanoutbench.workers.api.Effects;
import dev.fanoutbench.workers.api.Handler;
import dev.fanoutbench.workers.api.JobQueue;
import dev.fanoutbench.workers.api.Worker;
import dev.fanoutbench.workers.sqlite.EffectLog;
import dev.fanoutbench.workers.sqlite.SqliteFile;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that choose what the worker command does with a job. */
final class EffectFlags {
  private static final Duration MARK_LIFETIME = Duration.ofDays(1);

  @Option(
      names = "--database",
      paramLabel = "FILE",
      description =
          "Write each job as a row into this SQLite file. Default: print it as a line of JSON.")
  private @Nullable Path database;

  @Option(
      names = "--dedupe",
      paramLabel = "D",
      description = "none (default), set-nx, or unique-key, which needs --database.")
  private DedupeMode dedupe = DedupeMode.NONE;

  @Option(
      names = "--work",
      paramLabel = "TIME",
      description = "For testing: each job takes this long.")
  private Duration work = Duration.ZERO;

  @Option(
      names = "--poison",
      paramLabel = "P",
      description = "To rehearse: a job whose data starts with 'poison' makes it throw or crash.")
  private @Nullable PoisonMode poison;

  Worker.Builder worker(JobQueue queue, String group) throws IOException {
    Worker.Builder worker =
        Worker.builder(
            queue, group, database == null ? printingHandler() : databaseHandler(database));
    return dedupe == DedupeMode.SET_NX ? worker.markBeforeEffect(MARK_LIFETIME) : worker;
  }

  private Handler printingHandler() {
    if (dedupe == DedupeMode.UNIQUE_KEY) {
      throw new IllegalArgumentException("--dedupe unique-key needs --database");
    }
    OutputStream out = new FileOutputStream(FileDescriptor.out);
    return withSimulatedWork(
        job -> {},
        job -> {
          try {
            out.write((JobJson.format(job) + "\n").getBytes(UTF_8));
          } catch (IOException stdoutClosed) {
            // The job is not at fault, and continuing would dead-letter the whole stream.
            Threads.report(stdoutClosed);
            throw stdoutClosed;
          }
        });
  }

  private Handler databaseHandler(Path file) throws IOException {
    try {
      EffectLog log = EffectLog.open(new SqliteFile(file));
      Effects.Effect row =
          (transaction, job) ->
              log.add(transaction, job.group(), job.key(), JobJson.fields(job), job.deliveries());
      return withSimulatedWork(
          job -> log.addPoisonAttempt(job.key()),
          dedupe == DedupeMode.UNIQUE_KEY
              ? Effects.once(log.database(), row)
              : Effects.atLeastOnce(log.database(), row));
    } catch (SQLException e) {
      throw new IOException("cannot use the database " + file + ": " + e.getMessage(), e);
    }
  }

  /** Adds --poison and --work. It sleeps outside the transaction, as SQLite has one writer. */
  private Handler withSimulatedWork(Handler onPoison, Handler effect) {
    return job -> {
      if (poison != null && job.data().startsWith(PoisonMode.DATA_PREFIX)) {
        onPoison.handle(job);
        poison.trigger();
      }
      NANOSECONDS.sleep(work.toNanos());
      effect.handle(job);
    };
  }
}
