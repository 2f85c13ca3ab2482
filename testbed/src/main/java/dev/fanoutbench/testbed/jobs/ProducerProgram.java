package dev.fanoutbench.testbed.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.support.EnumNames;
import dev.fanoutbench.workers.api.JobQueue;
import dev.fanoutbench.workers.api.NewJob;
import dev.fanoutbench.workers.api.Outbox;
import dev.fanoutbench.workers.api.Producer;
import dev.fanoutbench.workers.api.Relay;
import dev.fanoutbench.workers.api.Transport;
import dev.fanoutbench.workers.sqlite.ProducerDatabase;
import dev.fanoutbench.workers.sqlite.SqliteFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The application that produces a scenario's jobs, as a process that can be killed. It reads one
 * request per line from a single connection, and answers each with a byte for success or failure.
 */
public final class ProducerProgram {
  static final String READY = "Producing";
  static final int DONE = '+';

  private static final int MAX_BATCH = 256;

  private final ProducerMode mode;
  private final Duration commitGap;
  private final Producer producer;
  private final ProducerDatabase orders;
  private final Outbox outbox;
  private final Optional<Relay> relay;

  private ProducerProgram(Iterator<String> args) throws IOException, SQLException {
    JobQueue queue =
        JobQueue.of(requireNonNull(System.getenv("REDIS_URL")), args.next())
            .withDriver(EnumNames.parse(Driver.class, args.next()))
            .withTransport(EnumNames.parse(Transport.class, args.next()))
            .withPartitions(Integer.parseInt(args.next()))
            .withReplicas(Integer.parseInt(args.next()));
    int maxlen = Integer.parseInt(args.next());
    mode = ProducerMode.valueOf(args.next());
    commitGap = Duration.parse(args.next());
    Path file = Path.of(args.next());
    producer = maxlen == 0 ? Producer.connect(queue) : Producer.connect(queue, maxlen);
    orders = ProducerDatabase.open(new SqliteFile(file));
    outbox = Outbox.open(orders.database(), queue);
    relay =
        mode == ProducerMode.OUTBOX
            ? Optional.of(
                Relay.start(
                    Outbox.open(new SqliteFile(file), queue), producer, System.err::println))
            : Optional.empty();
  }

  static List<String> arguments(JobSettings settings, int port, Path database) {
    return Stream.<Object>of(
            port,
            settings.queue(),
            settings.driver(),
            settings.transport(),
            settings.partitions(),
            settings.replicas(),
            settings.maxlen(),
            settings.mode(),
            settings.commitGap(),
            database)
        .map(Object::toString)
        .toList();
  }

  public static void main(String[] arguments)
      throws IOException, SQLException, InterruptedException {
    Iterator<String> args = List.of(arguments).iterator();
    try (var server =
        new ServerSocket(Integer.parseInt(args.next()), 1, InetAddress.getLoopbackAddress())) {
      ProducerProgram program = new ProducerProgram(args);
      System.err.println(READY);
      try (Socket harness = server.accept()) {
        harness.setTcpNoDelay(true);
        program.serve(
            new BufferedReader(new InputStreamReader(harness.getInputStream(), UTF_8)),
            harness.getOutputStream());
      }
    }
  }

  /** Serves requests until the connection closes. Those already waiting share a transaction. */
  private void serve(BufferedReader requests, OutputStream answers)
      throws IOException, SQLException, InterruptedException {
    List<NewJob> batch = new ArrayList<>();
    for (String line; (line = requests.readLine()) != null; ) {
      String[] keyAndData = line.split(" ", 2);
      batch.add(
          new NewJob(
              keyAndData[0],
              Integer.toString(JobIdCodec.id(keyAndData[0]).entity()),
              keyAndData[1]));
      if (batch.size() == MAX_BATCH || !requests.ready()) {
        byte[] answer = new byte[batch.size()];
        Arrays.fill(answer, (byte) (produce(batch) ? DONE : '?'));
        answers.write(answer);
        batch.clear();
      }
    }
  }

  private boolean produce(List<NewJob> jobs) throws SQLException, InterruptedException {
    if (mode != ProducerMode.DIRECT) {
      orders.commit(
          jobs.stream().map(NewJob::key).toList(),
          transaction -> {
            for (NewJob job : relay.isPresent() ? jobs : List.<NewJob>of()) {
              outbox.add(transaction, job);
            }
          });
      NANOSECONDS.sleep(commitGap.toNanos());
    }
    relay.ifPresent(Relay::wake);
    return relay.isPresent() || send(jobs);
  }

  private boolean send(List<NewJob> jobs) {
    try {
      producer.send(jobs);
      return true;
    } catch (IOException e) {
      System.err.println(e.getMessage());
      return false;
    }
  }
}
