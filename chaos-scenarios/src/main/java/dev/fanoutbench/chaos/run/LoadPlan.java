package dev.fanoutbench.chaos.run;

import dev.fanoutbench.chaos.file.Values;
import dev.fanoutbench.chaos.scenario.ScenarioFile;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.ReconnectSection;
import dev.fanoutbench.chaos.settings.TopSection;
import dev.fanoutbench.testbed.Remarks;
import dev.fanoutbench.testbed.fleet.Build;
import dev.fanoutbench.testbed.ledger.Deal;
import dev.fanoutbench.testbed.ledger.Schedule;
import dev.fanoutbench.testbed.load.Endpoint;
import dev.fanoutbench.testbed.load.LocalLoad;
import dev.fanoutbench.testbed.load.Marker;
import dev.fanoutbench.testbed.load.RunClock;
import dev.fanoutbench.testbed.load.Venue;
import dev.fanoutbench.testbed.shard.Brief;
import dev.fanoutbench.testbed.targets.Target;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The load of one run, the same in every process that has a hand in it.
 *
 * @param roomSuffix ends the name of every room
 * @param marker the run's number in each message
 * @param traced so many clients save all that they send and receive
 */
record LoadPlan(
    Values values, Subject subject, long seed, String roomSuffix, int marker, int traced) {
  /** As a shard hears of it. */
  static LoadPlan of(Brief brief, Optional<Target> target) throws IOException {
    Values values = ScenarioFile.values(brief.settings());
    return new LoadPlan(
        values,
        Subject.of(target, values, Build.THIS, brief.roomSuffix()),
        brief.seed(),
        brief.roomSuffix(),
        brief.marker(),
        brief.traced());
  }

  Brief brief(Venue venue) {
    return new Brief(
        ScenarioFile.json(values), seed, roomSuffix, marker, traced, Brief.fingerprintOf(venue));
  }

  List<String> rooms() {
    return LoadSection.rooms(values, roomSuffix);
  }

  int clients() {
    return values.get(LoadSection.CLIENTS);
  }

  int payloadBytes() {
    return values.get(LoadSection.PAYLOAD).intValue();
  }

  /** With the hand of one of the shards. A run in one process is the first of one. */
  Venue venue(Supplier<List<Endpoint>> liveNodes, int shard, int shards, String redisUrl) {
    Schedule schedule = Schedule.of(LoadSection.traffic(values), seed);
    return new Venue(
        rooms(),
        liveNodes,
        subject.wire(),
        ReconnectSection.reconnect(values),
        schedule,
        new Deal.Hand(Deal.of(schedule, clients(), shards, seed), shard),
        new Marker(marker, payloadBytes()),
        new RunClock(),
        new Remarks(subject.secrets(redisUrl)::hide));
  }

  /** The clients begin to join. {@code redisUrl} is the publishers'. */
  LocalLoad start(Venue venue, String redisUrl) throws IOException, InterruptedException {
    return new LocalLoad(
        venue,
        subject.publishers(venue, redisUrl, seed),
        clients(),
        traced,
        values.get(TopSection.WARMUP),
        seed);
  }
}
