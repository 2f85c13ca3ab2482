package dev.fanoutbench.chaos.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.checker.result.CloseStatistics;
import dev.fanoutbench.checker.result.CloseStatistics.Group;
import dev.fanoutbench.checker.result.CloseStatistics.Role;
import dev.fanoutbench.checker.result.History.Closer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CloseWarningsTest {
  @Test
  void closesThatAFaultExplainsGetNoWarning() {
    Group killed =
        new Group(Role.SUBSCRIBER, Closer.NOBODY, null, "reset", "kill node 1", 9, 9, 1, 2, null);

    assertThat(CloseWarnings.of(new CloseStatistics(9, 0, 0, 0, List.of(killed)))).isEmpty();
  }

  @Test
  void aSuspectedClientErrorComesBeforeLargerGroupsAndTheRestIsCounted() {
    List<Group> groups = new ArrayList<>();
    for (int status = 502; status < 508; status++) {
      groups.add(
          new Group(Role.SUBSCRIBER, null, status, "Down", null, 1200, 40, 6000, 50_000, null));
    }
    groups.add(new Group(Role.PUBLISHER, Closer.SERVER, 4008, "no pong", null, 1, 1, 0, 0, "why"));

    assertThat(CloseWarnings.of(new CloseStatistics(1, 1, 7200, 7200, groups)))
        .hasSize(6)
        .startsWith(
            "the harness's own client may be at fault, so the loss that follows may not be the server's: why; "
                + "no fault explains 1 closed connection of 1 publisher, during set-up: "
                + "the server closed the connection with code 4008 \"no pong\"",
            "no fault explains 1,200 refused handshakes of 40 subscribers, from 6.0 s to 50.0 s: "
                + "the server answered HTTP 502 Down")
        .endsWith("no fault explains 2,400 more closes or refusals, for other reasons");
  }
}
