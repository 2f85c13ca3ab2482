package dev.fanoutbench.impl.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TailTest {
  private final Tail tail = new Tail("1-0");

  @Test
  void itGivesWhatFollowsAnEntryInSightAndNothingForAnyOther() {
    tail.append(entries(1, 3), /* keep= */ true);

    assertThat(tail.after("1-0")).map(Frame::id).containsExactly("1-1", "1-2", "1-3");
    assertThat(tail.after("1-2")).map(Frame::id).containsExactly("1-3");
    assertThat(tail.after("1-3")).isEmpty();
    assertThat(tail.after("1-4")).isNull();
  }

  @Test
  void nobodyJoinsAcrossAGap() {
    tail.append(entries(1, 2), /* keep= */ true);
    tail.append(List.of(Frame.gap(GapReason.TRIMMED), Frame.skipped("1-9")), /* keep= */ true);

    assertThat(tail.after("1-2")).isNull();
    assertThat(tail.after("1-9")).isEmpty();
  }

  @Test
  void itForgetsAllButTheLast4096Frames() {
    tail.append(entries(1, 5000), /* keep= */ true);

    assertThat(tail.after("1-903")).isNull();
    assertThat(tail.after("1-904")).hasSize(4096);
  }

  private static List<Frame> entries(int first, int last) {
    return IntStream.rangeClosed(first, last)
        .mapToObj(i -> Frame.message("1-" + i, new byte[0]))
        .toList();
  }
}
