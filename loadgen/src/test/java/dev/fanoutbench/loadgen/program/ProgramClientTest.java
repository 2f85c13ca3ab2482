package dev.fanoutbench.loadgen.program;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.ClientHistory.Span;
import dev.fanoutbench.checker.history.CloseReason;
import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.checker.history.OrderGraph;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.plan.ShardAssignment;
import dev.fanoutbench.checker.plan.Subscriptions;
import dev.fanoutbench.checker.plan.TrafficShape;
import dev.fanoutbench.loadgen.client.ClientProgramException;
import dev.fanoutbench.loadgen.client.ClientRecorder;
import dev.fanoutbench.loadgen.client.FrameTrace;
import dev.fanoutbench.loadgen.client.LoadContext;
import dev.fanoutbench.loadgen.client.ReconnectPolicy;
import dev.fanoutbench.loadgen.protocol.ClientConfig;
import dev.fanoutbench.loadgen.record.ClientLogArchive;
import dev.fanoutbench.loadgen.record.LatencyRecorder;
import dev.fanoutbench.testbed.payload.Marker;
import dev.fanoutbench.testbed.run.RunClock;
import dev.fanoutbench.testbed.run.RunContext;
import dev.fanoutbench.testbed.run.RunWarnings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProgramClientTest {
  private static final Marker MARKER = new Marker(1, 64);

  private final ClientLogArchive archive = new ClientLogArchive();
  private final ProgramClient client;
  private long nowNanos;

  ProgramClientTest() throws IOException {
    var shape =
        new TrafficShape(1, 0, 1, 9, TrafficShape.Arrivals.CONSTANT, 1, Duration.ofSeconds(1));
    var run = new RunContext(Schedule.of(shape, 0), new RunClock(), new RunWarnings());
    var policy = new ReconnectPolicy(Duration.ZERO, 0, 1, Duration.ZERO, false);
    var context =
        new LoadContext(
            List.of("room"),
            Subscriptions.roundRobin(1, 1),
            Duration.ofSeconds(2),
            List::of,
            ClientConfig.BUILT_IN,
            policy,
            ShardAssignment.Slice.ALL,
            MARKER,
            run);
    var recorder =
        new ClientRecorder(
            context,
            0,
            segment -> {},
            new OrderGraph(run.schedule()),
            new LatencyRecorder(run.clock(), 0, archive));
    client =
        new ProgramClient(
            context,
            recorder,
            new FrameTrace(run.clock(), 0),
            new LagMeter(MARKER, () -> nowNanos),
            line -> {},
            () -> nowNanos);
  }

  @AfterEach
  void closeArchive() {
    archive.close();
  }

  /** Plays words: an event's name, a message's number, or a wait such as +100, in milliseconds. */
  private void play(String script) {
    for (String word : script.split(" ", -1)) {
      if (word.startsWith("+")) {
        nowNanos += MILLISECONDS.toNanos(Long.parseLong(word));
      } else if (word.matches("\\d")) {
        print(
            "{'client':0,'event':'message','data':"
                + MARKER.payload(0, Integer.parseInt(word))
                + "}");
      } else {
        print("{'client':0,'event':'" + word + "'}");
      }
    }
  }

  private void print(String line) {
    byte[] bytes = line.replace('\'', '"').getBytes(UTF_8);
    client.accept(EventLine.parse(bytes, 0, bytes.length).orElseThrow());
  }

  @Test
  void aReplayJustBeforeUpBelongsToTheNewConnection() {
    play("up 0 down +250 1 2 +5");
    print("{'client':0,'event':'up','resumed':true}");

    ClientHistory history = client.recorder().histories().get(0);
    assertThat(history.arrivals().get(0)).containsExactly(new Span(0, 1, 1), new Span(1, 3, 2));
    assertThat(history.connections())
        .extracting(ClientHistory.Connection::resumed)
        .containsExactly(false, true);
  }

  @ParameterizedTest
  @CsvSource({"+5000 0 +1001 up", "0 +1001 1", "up down +1 0 +250 up", "up down +250 0 down", "0"})
  void anyOtherMessageWhileDownIsAnError(String script) {
    assertThatThrownBy(
            () -> {
              play(script);
              client.requireNoEarlyMessage();
            })
        .hasMessage("reported a message for client 0, which was not \"up\"");
  }

  @Test
  void downWhileDownIsARefusalUnlessADropCausedIt() {
    play("up");
    client.beginDrop();
    play("down +500 down");
    client.endDrop();
    play("+100 down +500 down up down");

    ClientHistory history = client.recorder().histories().get(0);
    assertThat(history.connections())
        .extracting(ClientHistory.Connection::close)
        .containsExactly(
            CloseReason.LEFT, CloseReason.byNobody("the client program gave no reason"));
    assertThat(history.refusals()).singleElement().matches(refusal -> refusal.count() == 1);
  }

  @Test
  void aFaultOnAnyNodeCanHitTheClient() {
    play("up");

    String node = client.recorder().histories().get(0).connections().get(0).node();
    assertThat(FaultEvent.Scope.ofNodes(Set.of("node-2")).includes(0, node)).isTrue();
  }

  @Test
  void oneLineMayHoldSeveralMessagesOrNone() {
    String batch = "[" + MARKER.payload(0, 0) + "," + MARKER.payload(0, 1) + "]";
    play("up");
    print("{'client':0,'event':'message','data':'welcome'}");
    print("{'data':'" + batch.replace("\"", "\\\"") + "','event':'message','client':0}");

    ClientHistory history = client.recorder().histories().get(0);
    assertThat(history.arrivals().get(0)).containsExactly(new Span(0, 2, 1));
    assertThat(history.unexpected() + history.corrupted()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          [1]                                                | not one JSON object
          {'client':0,'event':'up'}{'client':0,'event':'up'} | not one JSON object
          {'client':'0','event':'up'}                        | without a client's number
          {'client':0.5,'event':'up'}                        | without a client's number
          {'client':0,'event':'open'}                        | is not up, down, gap or message
          {'client':0,'event':'message'}                     | a message without "data"
          {'client':0,'event':'gap','room':'other'}          | a room that client 0 is not in
          """)
  void nonsenseIsAnError(String line, String problem) {
    assertThatThrownBy(() -> print(line))
        .isInstanceOf(ClientProgramException.class)
        .hasMessageContaining(problem);
  }
}
