package dev.fanoutbench.testbed.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.reports.result.History;
import dev.fanoutbench.testbed.ledger.NaiveModel.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.StreamSupport;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class LedgerPropertyTest {
  @Property(seed = "20261225", tries = 1500)
  void agreesWithTheNaiveModel(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 3) int rooms,
      @ForAll @IntRange(min = 1, max = 3) int publishers,
      @ForAll @IntRange(min = 1, max = 60) int messages,
      @ForAll @IntRange(max = 40) int flawPercent) {
    Random random = new Random(seed);
    Schedule schedule =
        Schedule.of(
            new Traffic(
                rooms, 1, publishers, messages, Traffic.Arrivals.POISSON, 1, Duration.ofSeconds(1)),
            seed);
    PublishLog publishes = new PublishLog(schedule);
    List<Message> all = new ArrayList<>();
    Set<Message> owed = new HashSet<>();
    schedule.forEach(
        (track, sequence) -> {
          Outcome outcome =
              random.nextInt(100) < flawPercent
                  ? List.of(Outcome.values()).get(random.nextInt(3))
                  : Outcome.ACKNOWLEDGED;
          publishes.settle(track, sequence, outcome, schedule.dueNanos(track, sequence));
          all.add(new Message(track, sequence));
          if (outcome == Outcome.ACKNOWLEDGED) {
            owed.add(new Message(track, sequence));
          }
        });
    List<List<Message>> arrivals = new ArrayList<>();
    List<ClientLog> logs = new ArrayList<>();
    for (int client = 0; client < 2 * rooms + 1; client++) {
      int room = client % rooms;
      List<Message> own =
          all.stream().filter(each -> schedule.roomOf(each.track()) == room).toList();
      arrivals.add(damage(own, all, flawPercent, random));
      arrivals.get(client).stream().filter(own::contains).forEach(owed::add);
      logs.add(log(client, room, schedule, arrivals.get(client)));
    }

    Ledger ledger =
        Ledger.check(
            new Evidence(
                schedule,
                Deal.WHOLE,
                List.of("a", "b", "c"),
                publishes,
                logs.stream().map(ClientLog::testimony).toList(),
                List.of(),
                Map.of(),
                0));

    for (int client = 0; client < logs.size(); client++) {
      assertThat(ledger.clients().get(client).tally())
          .isEqualTo(NaiveModel.tally(schedule, client % rooms, arrivals.get(client), owed));
    }
    assertThat(ledger.loss().byCause().values().stream().mapToLong(Long::longValue).sum())
        .isEqualTo(ledger.totals().lost());
    assertThat(messagesIn(ledger.history()))
        .isEqualTo(
            ledger.totals().owed() + ledger.totals().duplicated() + ledger.totals().outOfOrder());
  }

  private static List<Message> damage(
      List<Message> own, List<Message> all, int flawPercent, Random random) {
    List<Message> arrivals = new ArrayList<>();
    for (int i = 0; i < own.size(); i++) {
      arrivals.add(own.get(i));
      int any = random.nextInt(arrivals.size());
      switch (random.nextInt(100) < flawPercent ? random.nextInt(7) : -1) {
        case 0 -> arrivals.remove(any);
        case 1 -> i += random.nextInt(5);
        case 2 -> arrivals.addAll(own.subList(Math.max(0, i - random.nextInt(6)), i + 1));
        case 3 -> Collections.swap(arrivals, any, arrivals.size() - 1);
        case 4 -> arrivals.add(all.get(random.nextInt(all.size())));
        case 5 -> arrivals.add(new Message(0, 1000));
        case 6 -> arrivals.add(any, NaiveModel.GAP);
        default -> {}
      }
    }
    return arrivals;
  }

  private static ClientLog log(int client, int room, Schedule schedule, List<Message> arrivals) {
    ClientLog log = new ClientLog(client, room, schedule);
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
