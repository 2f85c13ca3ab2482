package dev.fanoutbench.impl.core;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class UnavailableRoomsTest {
  private final UnavailableRooms rooms = new UnavailableRooms();

  @Test
  void aRoomCountsOnceWithItsLatestReasonUntilItRecoversOrCloses() {
    rooms.failed("a", "lost");
    rooms.failed("b", "lost");
    rooms.failed("c", "lost");
    rooms.failed("a", "WRONGTYPE");
    rooms.recovered("b");
    rooms.closed("c");
    rooms.closed("never failed");

    assertThat(rooms.count()).isEqualTo(1);
    assertThat(rooms.report()).isEqualTo("room a: WRONGTYPE\n");
  }

  @Test
  void theReportListsTwentyRoomsAndCountsTheRest() {
    for (int i = 0; i < 1000; i++) {
      rooms.failed("r" + i, "lost");
    }

    assertThat(rooms.report()).hasLineCount(21).endsWith("room r19: lost\nand 980 more rooms\n");
  }
}
