package dev.fanoutbench.reports;

import static dev.fanoutbench.reports.ResultFixture.client;
import static dev.fanoutbench.reports.ResultFixture.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.fanoutbench.checker.result.History.Fate;
import dev.fanoutbench.checker.result.History.Range;
import dev.fanoutbench.checker.result.LossCause;
import dev.fanoutbench.reports.page.PageFactory;
import dev.fanoutbench.reports.view.DeliveryMaps;
import dev.fanoutbench.reports.view.DeliveryMaps.Mark;
import dev.fanoutbench.reports.view.DeliveryMaps.Panel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeliveryMapTest {
  @TempDir Path path;

  private static Panel panel(ResultFixture fixture) throws IOException {
    return PageFactory.of(fixture.result(), fixture.folder).body().stream()
        .filter(DeliveryMaps.class::isInstance)
        .map(section -> ((DeliveryMaps) section).panels().get(0))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void aMarkLiesAtItsClientAndTime() throws IOException {
    ResultFixture fixture = new ResultFixture(path);
    fixture.history =
        List.of(
            client(0, "a", List.of(range(0, 99, Fate.LIVE))),
            client(1, "b", List.of(range(30, 40, Fate.LOST_SILENTLY))),
            client(2, "a", List.of(range(50, 50, Fate.DUPLICATED))));
    Panel panel = panel(fixture.add("pubsub", ResultFixture.LOSSY, 1));
    assertThat(panel.marks())
        .containsExactly(
            new Mark(
                0,
                0,
                0.99,
                Fate.LIVE,
                "100 messages live, due 0.00 to 9.90 s\nclient 0 in a: nos. 0-99 of publisher 0"),
            new Mark(
                1,
                0.5,
                0.5,
                Fate.DUPLICATED,
                "1 message duplicated, due at 5.00 s\nclient 2 in a: no. 50 of publisher 0"),
            new Mark(
                2,
                0.3,
                0.4,
                Fate.LOST_SILENTLY,
                "11 messages lost silently, due 3.00 to 4.00 s\nclient 1 in b: nos. 30-40 of publisher 0 (away)\naround the time of: kill node 1"));
    assertThat(panel.faults())
        .extracting(DeliveryMaps.Fault::from, DeliveryMaps.Fault::to)
        .containsExactly(tuple(0.3, 0.4));
  }

  @Test
  void aMarkNamesTheFaultsThatItsRangesBlame() throws IOException {
    ResultFixture fixture = new ResultFixture(path);
    fixture.history =
        List.of(
            client(
                0,
                "a",
                List.of(
                    new Range(
                        0, 30, 35, 3000, 3500, Fate.LOST_SILENTLY, LossCause.AWAY, null, "drop"),
                    new Range(
                        1, 30, 35, 3000, 3500, Fate.LOST_SILENTLY, LossCause.AWAY, null, "cut"))));
    assertThat(panel(fixture.add("pubsub", ResultFixture.LOSSY, 1)).marks())
        .singleElement()
        .extracting(Mark::detail)
        .asString()
        .endsWith("\nfault: drop; cut");
  }

  @Test
  void theMapShowsTheRepeatThatLostMessages() throws IOException {
    ResultFixture fixture =
        new ResultFixture(path)
            .add("streams", ResultFixture.CLEAN, 1)
            .add("streams", ResultFixture.LOSSY, 1)
            .add("streams", ResultFixture.CLEAN, 1);
    assertThat(panel(fixture).name()).isEqualTo("streams #2, the worst of 3");
  }

  @Test
  @Tag("long")
  void tenThousandScatteredClientsFitAPageAndKeepEveryMessage() throws IOException {
    Random random = new Random(1);
    ResultFixture fixture = new ResultFixture(path);
    fixture.history =
        IntStream.range(0, 10_000)
            .mapToObj(
                number ->
                    client(
                        number,
                        "room-" + number % 1000,
                        number == 7777
                            ? List.of(range(42, 42, Fate.LOST_SILENTLY))
                            : random
                                .ints(12, 0, 100)
                                .mapToObj(
                                    at ->
                                        range(
                                            at,
                                            at,
                                            List.of(
                                                    Fate.LIVE,
                                                    Fate.REPLAYED,
                                                    Fate.DUPLICATED,
                                                    Fate.LOST_AND_TOLD)
                                                .get(random.nextInt(4))))
                                .toList()))
            .toList();
    for (String variant : List.of("pubsub", "streams-group", "streams")) {
      fixture.add(variant, ResultFixture.LOSSY, 1);
    }
    fixture.render();
    List<Mark> marks = panel(fixture).marks();
    assertThat(Files.size(fixture.file("report.html"))).isLessThan(5_000_000);
    assertThat(
            marks.stream()
                .mapToInt(
                    mark ->
                        Integer.parseInt(
                            mark.detail().replaceFirst("(?s) .*", "").replace(",", "")))
                .sum())
        .isEqualTo(9_999 * 12 + 1);
    assertThat(marks)
        .last()
        .extracting(Mark::detail)
        .asString()
        .contains("1 message lost silently", "client 7777 in room-777: no. 42");
  }
}
