package dev.fanoutbench.experiments.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fanoutbench.checker.result.ClientTally;
import dev.fanoutbench.checker.result.LossGroup;
import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.render.ClientExplanation;
import dev.fanoutbench.reports.result.RunResult;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Clients that are in many rooms, and move, on a server whose faults are known. */
class SharedConnectionsIT extends TargetFixture {
  private static final Scenario THREE_OF_SIX =
      SMALL.with("rooms", 6).with("rooms-per-client", 3).with("rate", 120).with("duration", "2s");
  private static final Scenario MOVING = THREE_OF_SIX.with("stay", "1s");

  private RoomsServer server;
  private Measurement measured;

  @AfterEach
  void stopServer() throws InterruptedException {
    if (server != null) {
      server.stop();
    }
  }

  private RunResult runOn(RoomsServer.Flaw flaw, Scenario scenario) throws Exception {
    int port = FreePorts.next();
    server = new RoomsServer(port, flaw);
    server.start();
    await().until(() -> FreePorts.accepts(port));
    measured =
        run(
            scenario,
            """
        urls: ws://127.0.0.1:%d/rooms/{room}
        protocol: fanout-bench
        quiet: 500ms
        publish: {via: socket, to: "ws://127.0.0.1:{port}/publish/{room}"}
        """
                .formatted(port));
    return onlyRun(measured);
  }

  @Test
  void aLossInOneRoomOfASocketIsChargedToThatSubscription() throws Exception {
    RunResult run = runOn(RoomsServer.Flaw.ONE_ROOM, THREE_OF_SIX);
    assertThat(run.clients())
        .hasSize(5)
        .extracting(ClientTally::tally)
        .containsOnly(new Tally(120, 119, 1, 1, 0, 0, 0, 0, 0, 0, 0));
    assertThat(run.subscriptions()).hasSize(15);
    assertThat(
            run.subscriptions().stream()
                .filter(each -> each.tally().lost() > 0)
                .map(ClientTally::room))
        .containsExactlyElementsOf(run.clients().stream().map(ClientTally::room).toList());
    assertThat(run.loss().byRoomSize()).containsExactly(new LossGroup(10L, 15, 600, 5));
    assertThat(measured.folder().resolve("report.html"))
        .content()
        .contains("Clients that lost anything");
    assertThat(ClientExplanation.of(new ResultFolder(measured.folder()), 2, null, true))
        .contains(
            "In 3 subscriptions, owed 120 messages: 1 lost",
            "in " + run.clients().get(2).room() + ", 1 message");
  }

  @Test
  void theFirstMessagesOfAStayAreLostIfTheyWereDueAfterItsConfirmation() throws Exception {
    RunResult run = runOn(RoomsServer.Flaw.FIRST_TWO, MOVING);
    // A withheld message that was due before the confirmation, or after the leave, was not owed.
    assertThat(run.totals().lost())
        .isBetween(server.touched.get() / 2L, (long) server.touched.get())
        .isGreaterThan(10);
    assertThat(run.subscriptions()).allMatch(each -> each.tally().lost() <= 2);
    assertThat(run.totals().unexpected()).isZero();
  }

  @Test
  void aLateMessageIsNotLostAtALeave() throws Exception {
    RunResult run = runOn(RoomsServer.Flaw.LATE, MOVING);
    assertThat(run.subscriptions()).hasSizeGreaterThan(30);
    assertThat(run.totals().owed()).isGreaterThan(300);
    assertThat(List.of(run.totals().lost(), run.totals().unexpected(), run.totals().duplicated()))
        .containsOnly(0L);
  }

  @Test
  void aMessageAfterLeftIsUnexpected() throws Exception {
    RunResult run = runOn(RoomsServer.Flaw.AFTER_LEFT, MOVING);
    assertThat(run.totals().unexpected()).isPositive().isLessThanOrEqualTo(server.touched.get());
    assertThat(run.totals().lost()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"close", "reset", "silent"})
  void flakyClientsOfTheNodeResumeEachRoom(String manner) throws Exception {
    Scenario flaky =
        MOVING.withFault(
            "flaky-clients",
            Map.of("at", "0s", "for", "100%", "every", "500ms", "away", "100ms", "manner", manner));
    RunResult run =
        onlyRun(FanoutBench.savingTo(folder).run(flaky, Target.builtIn(Strategy.STREAMS)));
    assertThat(run.totals().disconnects())
        .isGreaterThan(5)
        .isEqualTo(run.totals().reconnects())
        .isEqualTo(run.closes().closed());
    assertThat(run.closes().closedUnexplained()).isZero();
    assertThat(
            List.of(
                run.totals().lost(),
                run.totals().unexpected(),
                run.totals().duplicated(),
                run.totals().gaps()))
        .containsOnly(0L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      urls: ws://127.0.0.1:1/{room}                                        | its URL, a header or its token names the room
      urls: ws://127.0.0.1:1~join: j {room}                                | its file has no "leave"
      urls: ws://127.0.0.1:1~protocol: nchan~join: j {room}                | its protocol has one room on each connection
      urls: ws://127.0.0.1:1~protocol: signalr~method: J~arguments: {room} | its file has no "leave-method"
      """)
  void aTargetOfOneRoomIsRefusedUpFront(String lines, String cause) {
    assertThatThrownBy(
            () ->
                run(
                    MOVING,
                    lines.replace('~', '\n')
                        + "\npublish: {via: http, to: \"http://127.0.0.1:1\"}"))
        .hasMessageContaining("cannot be played on server: " + cause);
  }
}
