package dev.fanoutbench.chaos.run;

import dev.fanoutbench.chaos.file.Values;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.impl.process.Commands;
import dev.fanoutbench.reports.result.Status;
import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.load.Load;
import dev.fanoutbench.testbed.load.LocalLoad;
import dev.fanoutbench.testbed.load.Venue;
import dev.fanoutbench.testbed.protocol.Secrets;
import dev.fanoutbench.testbed.shard.Brief;
import dev.fanoutbench.testbed.shard.Shard;
import dev.fanoutbench.testbed.shard.Troupe;
import dev.fanoutbench.testbed.targets.Target;
import dev.fanoutbench.testbed.watch.Machine;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * The life of one shard's process, on this machine or in a pod.
 *
 * @param redisUrl that of the publishers
 * @param traces where traced clients save their files
 * @param clockOffset sets the shard's clock wrong, for tests
 */
public record ShardProgram(
    Troupe troupe,
    int index,
    Optional<Target> target,
    String redisUrl,
    Path traces,
    Duration clockOffset) {
  /** Where a shard finds the URLs, which keeps passwords off its command line. */
  public static final String MEETING_VARIABLE = "SHARD_REDIS_URL";

  public static final String REDIS_VARIABLE = "REDIS_URL";

  private static final int BASE_HEAP_MEGABYTES = 192;
  private static final long BYTES_PER_CLIENT = 8 << 10;
  private static final long BYTES_PER_CLIENT_TRACK = 512;
  private static final long BYTES_PER_MESSAGE = 64;

  /** Every shard holds the whole schedule, and its own clients. */
  public static int heapMegabytes(Values values, int shards) {
    long bytes =
        LoadSection.clientsPerShard(values, shards)
                * (BYTES_PER_CLIENT + BYTES_PER_CLIENT_TRACK * values.get(LoadSection.PUBLISHERS))
            + LoadSection.traffic(values).messages() * BYTES_PER_MESSAGE;
    return BASE_HEAP_MEGABYTES + (int) (bytes >> 20);
  }

  /** Returns the exit code, having said why on standard error unless it is 0. */
  public int run() throws IOException {
    try (Shard shard = new Shard(troupe, index, target, this::say)) {
      try {
        play(shard);
        return 0;
      } catch (IOException | InterruptedException | RuntimeException e) {
        Secrets secrets = target.map(server -> server.secrets(redisUrl)).orElse(Secrets.NONE);
        Shard.Failure failure = shard.fail(e, secrets::hide);
        System.err.println("fanout-bench: shard " + index + ": " + failure.cause());
        return failure.ofSetUp() ? Commands.BAD_INPUT : Status.INVALID.exitCode();
      }
    }
  }

  private void say(String progress) {
    System.err.printf(
        "Shard %s of %s, process %s, %s%n",
        index, troupe.count(), ProcessHandle.current().pid(), progress);
  }

  private void play(Shard shard) throws IOException, InterruptedException {
    Brief brief = shard.awaitBrief();
    LoadPlan plan = LoadPlan.of(brief, target);
    Machine.requireDescriptors(LoadSection.clientsPerShard(plan.values(), troupe.count()));
    Venue venue = plan.venue(shard::liveNodes, index, troupe.count(), redisUrl);
    if (Brief.fingerprintOf(venue) != brief.fingerprint()) {
      throw new SetupException(
          "its schedule differs from the conductor's; run the same build on both");
    }
    Load.Logs logs;
    try (LocalLoad load = plan.start(venue, redisUrl);
        Closeable last = () -> load.saveTraces(traces)) {
      logs = shard.play(venue, load, clockOffset);
    }
    shard.handIn(logs, venue);
  }
}
