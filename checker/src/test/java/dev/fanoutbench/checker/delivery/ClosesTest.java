package dev.fanoutbench.checker.delivery;

import static dev.fanoutbench.checker.delivery.HistoryBuilder.at;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.ClientLog;
import dev.fanoutbench.checker.history.CloseReason;
import dev.fanoutbench.checker.history.ConnectionFailure;
import dev.fanoutbench.checker.history.FailureLog;
import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.checker.history.FaultEvent.Effect;
import dev.fanoutbench.checker.history.FaultEvent.Scope;
import dev.fanoutbench.checker.result.CloseStatistics;
import dev.fanoutbench.checker.result.CloseStatistics.Role;
import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.checker.result.History.Closer;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClosesTest {
  private static final CloseReason BAD_GATEWAY = CloseReason.refused(502, "Bad Gateway");

  private static FaultEvent fault(String description, double from, double to) {
    return new FaultEvent(
        description,
        at(from),
        at(to),
        Optional.empty(),
        scopeOf(description),
        effectsOf(description));
  }

  private static Set<Effect> effectsOf(String description) {
    return Map.of(
            Effect.DROPS_CLIENTS,
            "drop .*",
            Effect.THROTTLES_CLIENTS,
            "(stall|slow down) .*",
            Effect.HOLDS_TRAFFIC,
            "(pause|stall|slow down|black hole|delay|bandwidth cap) .*",
            Effect.HITS_REDIS_LINK,
            ".* and Redis")
        .entrySet()
        .stream()
        .filter(effect -> description.matches(effect.getValue()))
        .map(Map.Entry::getKey)
        .collect(toSet());
  }

  /** Derives a fault's scope from its description. A client fault affects only client 0. */
  private static Scope scopeOf(String description) {
    if (description.contains("publishers")) {
      return Scope.NONE;
    }
    if (description.contains("client")) {
      return Scope.ofClients(BitSet.valueOf(new long[] {1}));
    }
    Set<String> nodes =
        Pattern.compile("\\d+")
            .matcher(description)
            .results()
            .map(number -> "node-" + number.group())
            .collect(toSet());
    return nodes.isEmpty() ? Scope.ALL : Scope.ofNodes(nodes);
  }

  private static ConnectionFailure failure(
      String node, CloseReason reason, double time, double age) {
    return new ConnectionFailure(node, reason, at(time), at(time), 1, at(age));
  }

  /** Returns why the harness's client is suspected, if it reconnects at once after each close. */
  private static String suspicionOf(CloseReason reason, double... times) {
    CloseStatisticsCollector summary =
        new CloseStatisticsCollector(new CloseAttribution(List.of()));
    double[] starts = DoubleStream.concat(DoubleStream.of(0), DoubleStream.of(times)).toArray();
    for (int i = 0; i < times.length; i++) {
      summary.add(0, List.of(failure("node-1", reason, times[i], times[i] - starts[i])));
    }
    return summary.statistics().groups().get(0).clientSuspect();
  }

  /** The fault lasts from 10 s to 12 s. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      kill node 1                                ; node-1   ; NOBODY ;      ; reset    ; 10.01 ; true
      kill node 1                                ; node-1   ; NOBODY ;      ; reset    ; 9     ; false
      kill node 1                                ; node-1   ; NOBODY ;      ; reset    ; 16    ; false
      kill nodes 1, 12, renamed                  ; node-12.2;        ;      ; refused  ; 13    ; true
      kill node 1                                ; node-12  ; SERVER ; 1011 ; bug      ; 11    ; false
      kill node 1                                ; node-2   ;        ; 502  ; gateway  ; 11    ; true
      kill node 1                                ; node-2   ;        ; 403  ; denied   ; 11    ; false
      kill node 1                                ; node-1   ; SERVER ; 4008 ; no pong  ; 11    ; false
      stop node 1                                ; node-1   ; SERVER ; 1012 ; stopping ; 10.2  ; true
      pause node 1                               ; node-1   ; SERVER ; 1001 ; no ping  ; 12.5  ; true
      stall 2 clients                            ; node-2   ; SERVER ; 1013 ; too slow ; 12.1  ; true
      stall 2 clients                            ; node-2   ;        ; 503  ; busy     ; 11    ; false
      drop 1 client                              ; node-2   ; CLIENT ;      ; the client left ; 10 ; true
      drop 1 client                              ; node-2   ; SERVER ; 1011 ; bug      ; 11    ; false
      kill Redis                                 ; node-2   ; SERVER ; 1013 ; no Redis ; 12    ; true
      black hole between node 2 and Redis        ; node-2   ; SERVER ; 1013 ; no Redis ; 12    ; true
      lost replies between publishers and Redis  ; node-2   ; NOBODY ;      ; reset    ; 11    ; false
      """)
  void aFaultExplainsWhatItCanHaveCaused(
      String fault,
      String node,
      Closer by,
      Integer code,
      String text,
      double time,
      boolean explained) {
    ConnectionFailure failure = failure(node, new CloseReason(by, code, text), time, 0);

    assertThat(new CloseAttribution(List.of(fault(fault, 10, 12))).faultOf(0, failure))
        .isEqualTo(explained ? fault : null);
  }

  @Test
  void aCloseDuringOverlappingFaultsIsAttributedToTheOneOnItsNode() {
    var attribution =
        new CloseAttribution(
            List.of(
                fault("kill node 1", 1, 3),
                fault("kill Redis", 1.1, 3),
                fault("kill node 2", 1.2, 3)));

    assertThat(attribution.faultOf(0, failure("node-1", CloseReason.END_OF_STREAM, 1.3, 9)))
        .isEqualTo("kill node 1");
  }

  @Test
  void aStallExplainsOnlyTheClosesOfTheClientsThatStalled() {
    var attribution = new CloseAttribution(List.of(fault("stall 1 client", 1, 3)));
    var close = failure("node-1", CloseReason.byServer(1013, "too slow"), 2, 2);

    assertThat(attribution.faultOf(0, close)).isEqualTo("stall 1 client");
    assertThat(attribution.faultOf(1, close)).isNull();
    assertThat(attribution.faultOf(CloseAttribution.PUBLISHER, close)).isNull();
  }

  @Test
  void anAttemptThatHungSinceAFaultIsExplainedByIt() {
    var timeout = failure("node-1", CloseReason.refused(null, "not subscribed within 10s"), 12, 10);

    assertThat(new CloseAttribution(List.of(fault("pause node 1", 1, 3))).faultOf(0, timeout))
        .isEqualTo("pause node 1");
  }

  @Test
  void refusalsThatOutlastTheirFaultAreNotExplainedByIt() {
    var attribution = new CloseAttribution(List.of(fault("kill node 1", 1, 2)));
    ClientLog log = new ClientLog(0, 0, new HistoryBuilder(1).schedule);
    log.connected("node-1", false, 0);
    log.disconnected(CloseReason.END_OF_STREAM, at(1), at(1));
    for (int second = 2; second <= 45; second++) {
      log.refused("node-1", BAD_GATEWAY, at(second), 0);
    }
    ClientHistory client = log.history();
    CloseStatisticsCollector summary = new CloseStatisticsCollector(attribution);
    summary.add(0, client.failures());

    assertThat(attribution.savedFor(0).apply(client.connections().get(0)).close())
        .isEqualTo(
            new History.Close(
                Closer.NOBODY, null, CloseReason.END_OF_STREAM.text(), "kill node 1"));
    assertThat(attribution.refusals(client))
        .containsExactly(
            new History.Refusal("node-1", 2000, 5000, 4, 502, "Bad Gateway", "kill node 1"),
            new History.Refusal("node-1", 6000, 45_000, 40, 502, "Bad Gateway", null));
    CloseStatistics closes = summary.statistics();
    assertThat(closes).isEqualTo(new CloseStatistics(1, 0, 44, 40, closes.groups()));
    assertThat(closes.groups().get(0))
        .isEqualTo(
            new CloseStatistics.Group(
                Role.SUBSCRIBER, null, 502, "Bad Gateway", null, 40, 1, 6000, 45_000, null));
  }

  @Test
  void missedHeartbeatsAndClosesAtARegularAgePointToTheHarnessClient() {
    assertThat(suspicionOf(CloseReason.byServer(4008, "no pong"), 3)).contains("heartbeat");
    assertThat(suspicionOf(CloseReason.byServer(1008, ""), 3)).contains("objects");
    assertThat(suspicionOf(CloseReason.byClient("a masked frame"), 3)).contains("itself");
    assertThat(suspicionOf(CloseReason.END_OF_STREAM, 2, 4.05, 6))
        .contains("regular age of about 2.0 s");
    assertThat(suspicionOf(CloseReason.END_OF_STREAM, 1, 4, 4.5, 11)).isNull();
    assertThat(suspicionOf(CloseReason.byServer(1001, "stopping"), 3)).isNull();
  }

  @Test
  void closingAllConnectionsAtOnceDoesNotCountAsARegularAge() {
    CloseStatisticsCollector summary =
        new CloseStatisticsCollector(new CloseAttribution(List.of()));
    for (int client = 0; client < 50; client++) {
      summary.add(0, List.of(failure("node-1", CloseReason.END_OF_STREAM, 5, 5.2)));
    }

    assertThat(summary.statistics().groups())
        .containsExactly(
            new CloseStatistics.Group(
                Role.SUBSCRIBER,
                Closer.NOBODY,
                null,
                CloseReason.END_OF_STREAM.text(),
                null,
                50,
                50,
                5000,
                5000,
                null));
  }

  @Test
  void refusalsWithManyDistinctReasonsAreCountedExactlyInBoundedMemory() {
    FailureLog log = new FailureLog();
    for (int i = 1; i <= 100_000; i++) {
      log.add(
          "node-" + i % 3, CloseReason.refused(400 + i % 200, "request " + i), at(i / 100.0), 0);
    }
    CloseStatisticsCollector summary =
        new CloseStatisticsCollector(new CloseAttribution(List.of()));
    summary.add(CloseAttribution.PUBLISHER, log.entries());

    assertThat(log.entries()).hasSizeLessThanOrEqualTo(64);
    assertThat(summary.statistics().refusedUnexplained()).isEqualTo(100_000);
    assertThat(summary.statistics().groups().stream().mapToLong(CloseStatistics.Group::count).sum())
        .isEqualTo(100_000);
  }
}
