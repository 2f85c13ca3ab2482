package dev.fanoutbench.checker.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.checker.delivery.NaiveModel.Message;
import dev.fanoutbench.checker.history.ClientLog;
import dev.fanoutbench.checker.history.PublishLog;
import dev.fanoutbench.checker.history.PublishOutcome;
import dev.fanoutbench.checker.history.RunHistory;
import dev.fanoutbench.checker.history.Stay;
import dev.fanoutbench.checker.history.TrimLog;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.plan.ShardAssignment;
import dev.fanoutbench.checker.plan.Subscriptions;
import dev.fanoutbench.checker.plan.TrafficShape;
import dev.fanoutbench.checker.result.History;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.StreamSupport;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class CountsPropertyTest {
  private enum Kind {
    DROP,
    SKIP,
    REPEAT,
    SWAP,
    STRAY,
    UNSCHEDULED,
    GAP
  }

  /** A delivery error at one client. {@code other} picks a second message, or a length. */
  private record Flaw(int client, int at, Kind kind, int other) {}

  @Provide
  Arbitrary<List<Flaw>> flaws() {
    return Combinators.combine(
            Arbitraries.integers().between(0, 6),
            Arbitraries.integers().between(0, 59),
            Arbitraries.of(Kind.class),
            Arbitraries.integers().between(0, 59))
        .as(Flaw::new)
        .list()
        .ofMaxSize(60);
  }

  @Property(seed = "20261225", tries = 1500)
  void agreesWithTheNaiveModel(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 3) int rooms,
      @ForAll @IntRange(min = 1, max = 3) int publishers,
      @ForAll @IntRange(min = 1, max = 60) int messages,
      @ForAll @Size(max = 20) Map<@IntRange(max = 59) Integer, PublishOutcome> outcomes,
      @ForAll("flaws") List<Flaw> flaws) {
    Schedule schedule =
        Schedule.of(
            new TrafficShape(
                rooms,
                1,
                publishers,
                messages,
                TrafficShape.Arrivals.POISSON,
                1,
                Duration.ofSeconds(1)),
            seed);
    PublishLog publishes = new PublishLog(schedule);
    List<Message> all = new ArrayList<>();
    Set<Message> owed = new HashSet<>();
    schedule.forEach(
        (track, sequence) -> {
          PublishOutcome outcome = outcomes.getOrDefault(all.size(), PublishOutcome.ACKNOWLEDGED);
          publishes.settle(track, sequence, outcome, schedule.dueNanos(track, sequence));
          all.add(new Message(track, sequence));
          if (outcome == PublishOutcome.ACKNOWLEDGED) {
            owed.add(new Message(track, sequence));
          }
        });
    List<List<Message>> arrivals = new ArrayList<>();
    List<ClientLog> logs = new ArrayList<>();
    for (int client = 0; client < 2 * rooms + 1; client++) {
      int room = client % rooms;
      List<Message> own =
          all.stream().filter(each -> schedule.roomOf(each.track()) == room).toList();
      int number = client;
      arrivals.add(
          damage(
              own,
              all,
              flaws.stream().filter(flaw -> flaw.client % (2 * rooms + 1) == number).toList()));
      arrivals.get(client).stream().filter(own::contains).forEach(owed::add);
      logs.add(log(client, room, stay(seed + client), schedule, arrivals.get(client)));
    }

    CheckResult checked =
        CheckResult.check(
            new RunHistory(
                schedule,
                Subscriptions.roundRobin(1, schedule.rooms()),
                ShardAssignment.UNSHARDED,
                List.of("a", "b", "c"),
                publishes,
                logs.stream().map(ClientLog::history).toList(),
                List.of(),
                Map.of(),
                new TrimLog(),
                0));

    for (int client = 0; client < logs.size(); client++) {
      assertThat(checked.clients().get(client).tally())
          .isEqualTo(
              NaiveModel.tally(
                  schedule, client % rooms, stay(seed + client), arrivals.get(client), owed));
    }
    assertThat(checked.loss().byCause().values().stream().mapToLong(Long::longValue).sum())
        .isEqualTo(checked.totals().lost());
    assertThat(messagesIn(checked.history()))
        .isEqualTo(
            checked.totals().owed()
                + checked.totals().duplicated()
                + checked.totals().outOfOrder());
  }

  private static List<Message> damage(List<Message> own, List<Message> all, List<Flaw> flaws) {
    List<Message> arrivals = new ArrayList<>(own);
    for (int i = 0; i < flaws.size() && !arrivals.isEmpty(); i++) {
      Flaw flaw = flaws.get(i);
      int at = flaw.at % arrivals.size();
      int end = Math.min(arrivals.size(), at + 1 + flaw.other % 6);
      switch (flaw.kind) {
        case DROP -> arrivals.remove(at);
        case SKIP -> arrivals.subList(at, end).clear();
        case REPEAT -> arrivals.addAll(end, List.copyOf(arrivals.subList(at, end)));
        case SWAP -> Collections.swap(arrivals, at, flaw.other % arrivals.size());
        case STRAY -> arrivals.add(at, all.get(flaw.other % all.size()));
        case UNSCHEDULED -> arrivals.add(at, NaiveModel.UNSCHEDULED);
        case GAP -> arrivals.add(at, NaiveModel.GAP);
      }
    }
    return arrivals;
  }

  /** Returns the whole run, or else a stay whose four edges lie anywhere in it. */
  private static Stay stay(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    long[] edges = random.longs(4, -100_000_000, 1_100_000_000).sorted().toArray();
    return switch (random.nextInt(6)) {
      case 0, 1 -> Stay.WHOLE_RUN;
      case 2 -> new Stay(0, edges[0], edges[2], edges[1], edges[3]); // Confirmed after its leave.
      default -> new Stay(0, edges[0], edges[1], edges[2], edges[3]);
    };
  }

  private static ClientLog log(
      int client, int room, Stay stay, Schedule schedule, List<Message> arrivals) {
    ClientLog log = new ClientLog(client, room, schedule);
    log.setStay(stay);
    log.connected("node", false, 0);
    long now = 0;
    for (Message message : arrivals) {
      if (message.equals(NaiveModel.GAP)) {
        log.gap("trimmed", ++now);
      } else {
        log.arrived(message.track(), message.sequence(), ++now);
      }
    }
    return log;
  }

  private static long messagesIn(History history) {
    return StreamSupport.stream(history.clients().spliterator(), false)
        .flatMap(client -> client.ranges().stream())
        .mapToLong(range -> range.last() - range.first() + 1L)
        .sum();
  }
}
