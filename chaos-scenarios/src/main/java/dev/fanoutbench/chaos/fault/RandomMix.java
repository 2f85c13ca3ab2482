package dev.fanoutbench.chaos.fault;

import dev.fanoutbench.chaos.file.Form;
import dev.fanoutbench.chaos.file.Forms;
import dev.fanoutbench.chaos.file.Setting;
import dev.fanoutbench.chaos.file.Span;
import dev.fanoutbench.chaos.file.Values;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * Plays one fault after another, drawn by the seed.
 *
 * @param mix for each entry, a fault for every combination of its lists
 */
record RandomMix(List<List<Fault>> mix, Duration over, int count) implements Fault {
  private static final Form<FaultEntry> ENTRY =
      new Form<>(FaultEntry::untimed, FaultEntry::json, Map.of("$ref", "#/$defs/fault"), false);
  private static final Setting<List<FaultEntry>> MIX =
      Setting.required(
          "mix", ENTRY.list(), "Faults without \"at\". A list in one of them is drawn from, too.");
  private static final Setting<Span> OVER =
      Setting.required("over", Span.FORM, "The time over which the faults are spread.");
  private static final Setting<Duration> EVERY =
      Setting.of(
          "every",
          Forms.duration(Duration.ofMillis(100), Duration.ofHours(1)),
          "3s",
          "The mean time from one fault to the next.");

  static final FaultKind KIND =
      new FaultKind(
          "random",
          "Faults drawn from a mix, the same for the same seed.",
          List.of(OVER, EVERY, MIX),
          RandomMix::of);

  private static Fault of(Values values) {
    List<List<Fault>> mix =
        values.get(MIX).stream()
            .map(
                entry ->
                    entry.choices().combinations(entry.place()).stream()
                        .map(own -> entry.create(values.and(own)))
                        .toList())
            .toList();
    if (mix.isEmpty()) {
      throw values.error("mix has no value", MIX);
    }
    Duration over = FaultKind.time(values, OVER);
    return new RandomMix(mix, over, (int) Math.max(1, over.dividedBy(values.get(EVERY))));
  }

  @Override
  public Needs needs() {
    Needs once =
        mix.stream().flatMap(List::stream).map(Fault::needs).reduce(Needs.NOTHING, Needs::and);
    return once.and(Needs.adding(once.nodesAdded() * (count - 1)));
  }

  @Override
  public void play(Stage stage) throws IOException, InterruptedException {
    stage.drawsAtRandom();
    SplittableRandom random = stage.random();
    List<Fault> drawn =
        Stream.generate(() -> draw(draw(mix, random), random)).limit(count).toList();
    stage.inTurns(
        drawn,
        over,
        fault -> {
          stage.delayCue(Duration.ofNanos(random.nextLong(1 + over.toNanos() / count / 2)));
          fault.play(stage);
        });
  }

  private static <T> T draw(List<T> options, SplittableRandom random) {
    return options.get(random.nextInt(options.size()));
  }
}
