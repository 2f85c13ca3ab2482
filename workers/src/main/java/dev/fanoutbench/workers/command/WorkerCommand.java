package dev.fanoutbench.workers.command;

import static java.util.stream.Collectors.joining;

import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.support.EnumNames;
import dev.fanoutbench.support.command.CommandLines;
import dev.fanoutbench.support.command.Daemon;
import dev.fanoutbench.support.command.HelpOption;
import dev.fanoutbench.support.command.RedisUrlOption;
import dev.fanoutbench.workers.api.Ack;
import dev.fanoutbench.workers.api.JobQueue;
import dev.fanoutbench.workers.api.Problem;
import dev.fanoutbench.workers.api.Transport;
import dev.fanoutbench.workers.api.Worker;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code fanout-bench worker}. Scenarios start their workers with it too. */
@Command(
    name = "worker",
    description = "Runs one worker of a consumer group, until SIGTERM or Ctrl-C.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "%nExample:",
      "  fanout-bench worker orders --group billing --redis redis://localhost"
    })
@SuppressWarnings("NullAway.Init") // picocli fills in the stream.
public final class WorkerCommand implements Callable<Integer> {
  /** The prefix of the line that the command prints once it is taking jobs. */
  public static final String READY = "Working on ";

  @Parameters(paramLabel = "STREAM", description = "The stream, which is made if it is missing.")
  private String stream;

  @Mixin final RedisUrlOption redis = new RedisUrlOption();

  @Option(
      names = "--group",
      paramLabel = "G",
      description = "The consumer group. Default: workers.")
  private String group = "workers";

  @Option(
      names = "--name",
      paramLabel = "N",
      description = "The worker's consumer name in the group. Default: a random one.")
  private @Nullable String name;

  @Option(names = "--from-start", description = "A new group begins at 0, and not at the end.")
  private boolean fromStart;

  @Mixin final EffectFlags effect = new EffectFlags();

  @Option(names = "--driver", paramLabel = "D", description = "lettuce (default) or jedis.")
  private Driver driver = Driver.LETTUCE;

  @Option(
      names = "--transport",
      paramLabel = "T",
      description = "stream (default), wake-up or pubsub.")
  private Transport transport = Transport.STREAM;

  @Option(
      names = "--ack",
      paramLabel = "A",
      description = "after the effect (default), before, or never.")
  private Ack ack = Ack.AFTER;

  @Option(
      names = "--partitions",
      paramLabel = "N",
      description =
          "Read STREAM:0, STREAM:1 and so on, each in order. Default: 1, the stream itself.")
  private int partitions = 1;

  @Option(
      names = "--owns",
      paramLabel = "P,...",
      split = ",",
      hideParamSyntax = true,
      description = "This worker's partitions, from 0. Default: all.")
  private int @Nullable [] owns;

  @Option(
      names = "--count",
      paramLabel = "N",
      description = "COUNT of a read, at most. Default: 512.")
  private @Nullable Integer count;

  @Option(
      names = "--block",
      paramLabel = "TIME",
      description = "BLOCK of a read, at most. Default: 1s.")
  private @Nullable Duration block;

  @Option(
      names = "--poll",
      paramLabel = "TIME",
      description = "The longest wait for a wake-up. Default: 1s.")
  private @Nullable Duration poll;

  @Option(
      names = "--claim-idle",
      paramLabel = "TIME",
      description = "Deliver a job again that has been pending this long. Default: 30s.")
  private @Nullable Duration claimIdle;

  @Option(
      names = "--max-deliveries",
      paramLabel = "N",
      description = "Dead-letter a job after this many deliveries. Default: 5.")
  private @Nullable Integer maxDeliveries;

  @Option(
      names = "--stop-timeout",
      paramLabel = "TIME",
      description = "How long SIGTERM waits for the jobs in flight. Default: 20s.")
  private @Nullable Duration stopTimeout;

  @Mixin final HelpOption help = new HelpOption();

  public static void main(String[] arguments) {
    System.exit(CommandLines.of(new WorkerCommand()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Worker.Builder settings = settings();
    return Daemon.run(
        () -> {
          Worker worker = settings.start();
          printStatus(READY + stream + " in the group " + group);
          return () -> stop(worker);
        });
  }

  private Worker.Builder settings() throws IOException {
    JobQueue queue =
        JobQueue.of(redis.url(), stream)
            .withDriver(driver)
            .withTransport(transport)
            .withPartitions(partitions);
    Worker.Builder worker =
        effect
            .worker(queue, group)
            .ack(ack)
            .withoutShutdownHook()
            .onProblem(problem -> printStatus(problem.toString()));
    Optional.ofNullable(name).ifPresent(worker::name);
    Optional.ofNullable(owns).ifPresent(worker::owns);
    Optional.ofNullable(count).ifPresent(worker::count);
    Optional.ofNullable(block).ifPresent(worker::block);
    Optional.ofNullable(poll).ifPresent(worker::poll);
    Optional.ofNullable(claimIdle).ifPresent(worker::claimIdle);
    Optional.ofNullable(maxDeliveries).ifPresent(worker::maxDeliveries);
    Optional.ofNullable(stopTimeout).ifPresent(worker::stopTimeout);
    return fromStart ? worker.fromStart() : worker;
  }

  private static int stop(Worker worker) {
    worker.close();
    printStatus(
        "Handled "
            + worker.handled()
            + Stream.of(Problem.Kind.values())
                .filter(kind -> worker.problems(kind) > 0)
                .map(kind -> ", " + EnumNames.of(kind) + " " + worker.problems(kind))
                .collect(joining()));
    return worker.problems(Problem.Kind.UNFINISHED) == 0 ? 0 : 1;
  }

  private static void printStatus(String line) {
    System.err.println(line.replaceAll("\\p{Cc}", " "));
  }
}
