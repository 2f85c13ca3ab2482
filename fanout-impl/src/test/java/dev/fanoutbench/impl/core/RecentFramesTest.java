package dev.fanoutbench.impl.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.format.GapReason;
import dev.fanoutbench.impl.format.OutboundFrame;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecentFramesTest {
  private final RecentFrames recent = new RecentFrames("1-0");

  @Test
  void afterReturnsTheFramesThatFollowAKnownIdAndNullForAnyOther() {
    recent.append(entries(1, 3), /* keep= */ true);

    assertThat(recent.after("1-0")).map(OutboundFrame::id).containsExactly("1-1", "1-2", "1-3");
    assertThat(recent.after("1-2")).map(OutboundFrame::id).containsExactly("1-3");
    assertThat(recent.after("1-3")).isEmpty();
    assertThat(recent.after("1-4")).isNull();
  }

  @Test
  void aCursorFromBeforeAGapIsUnknown() {
    recent.append(entries(1, 2), /* keep= */ true);
    recent.append(
        List.of(OutboundFrame.gap(GapReason.TRIMMED), OutboundFrame.skipped("1-9")),
        /* keep= */ true);

    assertThat(recent.after("1-2")).isNull();
    assertThat(recent.after("1-9")).isEmpty();
  }

  @Test
  void onlyTheLast4096FramesAreKept() {
    recent.append(entries(1, 5000), /* keep= */ true);

    assertThat(recent.after("1-903")).isNull();
    assertThat(recent.after("1-904")).hasSize(4096);
  }

  private static List<OutboundFrame> entries(int first, int last) {
    return IntStream.rangeClosed(first, last)
        .mapToObj(i -> OutboundFrame.message("1-" + i, new byte[0]))
        .toList();
  }
}
