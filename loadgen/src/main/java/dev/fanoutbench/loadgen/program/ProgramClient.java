package dev.fanoutbench.loadgen.program;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.CloseReason;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.infra.SetupStep;
import dev.fanoutbench.loadgen.client.ClientProgramException;
import dev.fanoutbench.loadgen.client.ClientRecorder;
import dev.fanoutbench.loadgen.client.FrameTrace;
import dev.fanoutbench.loadgen.client.JoinProgress;
import dev.fanoutbench.loadgen.client.LoadContext;
import dev.fanoutbench.loadgen.client.Membership;
import dev.fanoutbench.loadgen.client.RecordedClient;
import dev.fanoutbench.loadgen.client.RoomMover;
import dev.fanoutbench.reports.files.ResultJson;
import dev.fanoutbench.reports.result.CompressionUse;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/**
 * One client of the user's program. It checks that the client's events are in a possible order, and
 * records them. Guarded by its pool's lock.
 */
final class ProgramClient implements RecordedClient, RoomMover.Client {
  /** Socket.IO hands over a replay just before it announces the connection. */
  private static final long MAX_EARLY_NANOS = SECONDS.toNanos(1);

  /** The most text that one client may report ahead of its {@code up}. */
  private static final long MAX_EARLY_CHARS = 16 << 20;

  /** How long after a drop a failed attempt may still have been made during it. */
  private static final long DROP_GRACE_NANOS = MILLISECONDS.toNanos(250);

  /** Messages that were reported while the client was down, with the gaps among them. */
  private final List<EventLine> early = new ArrayList<>(0);

  private final LoadContext context;
  private final ClientRecorder recorder;
  private final FrameTrace trace;
  private final LagMeter lag;
  private final FloodLimit limit;
  private final Consumer<String> commands;
  private final RoomMover mover;
  private final LongSupplier systemNanos;
  private boolean up;
  private long changedNanos;
  private long firstEarlyNanos;
  private long earlyChars;
  private int failures;
  private String lastFailure =
      "the client program has not reported \"up\"; does it flush each line?";
  private int drops;
  private boolean dropped;
  private long dropEndedNanos;

  /** {@code systemNanos} also runs during set-up, when the run's clock stands still. */
  ProgramClient(
      LoadContext context,
      ClientRecorder recorder,
      FrameTrace trace,
      LagMeter lag,
      Consumer<String> commands,
      LongSupplier systemNanos) {
    this.context = context;
    this.recorder = recorder;
    this.trace = trace;
    this.lag = lag;
    this.commands = commands;
    this.mover = new RoomMover(context, recorder, this);
    this.limit = new FloodLimit(this::messagesDue, systemNanos);
    this.systemNanos = systemNanos;
    this.changedNanos = systemNanos.getAsLong();
  }

  /** Records an event, and throws if it cannot follow those before it. */
  void accept(EventLine event) {
    limit.count();
    switch (event.kind()) {
      case UP -> onUp(event.resumed());
      case DOWN -> onDown(event.text());
      case GAP, MESSAGE -> onDelivery(event);
    }
  }

  /** Notes that a fault cuts the client off, until {@link #endDrop}. */
  void beginDrop() {
    drops++;
    dropped = true;
  }

  void endDrop() {
    drops--;
    dropEndedNanos = systemNanos.getAsLong();
  }

  /** Throws if a message came while the client was down, and no {@code up} has followed. */
  void requireNoEarlyMessage() {
    if (!early.isEmpty()) {
      throw messageWhileDown();
    }
  }

  @Override
  public ClientRecorder recorder() {
    return recorder;
  }

  @Override
  public FrameTrace trace() {
    return trace;
  }

  void tick(long nowNanos) {
    mover.tick(nowNanos);
  }

  @Override
  public void join(Membership room) {
    command("join", room);
    if (up) {
      subscribe(room, false);
    }
  }

  @Override
  public boolean leave(Membership room) {
    command("leave", room);
    return false;
  }

  @Override
  public void giveUp(String reason) {
    throw new IllegalStateException("a program confirms no join or leave: " + reason);
  }

  @Override
  public JoinProgress.Problem problem() {
    return new JoinProgress.Problem(SetupStep.CONNECT, failures, lastFailure, lastFrames());
  }

  @Override
  public FrameTrace.LastFrames lastFrames() {
    return trace.lastFrames(context.config().secrets());
  }

  @Override
  public boolean lacksCursor() {
    return false;
  }

  @Override
  public CompressionUse compression() {
    return CompressionUse.NONE;
  }

  private void subscribe(Membership room, boolean resumed) {
    long runNanos = context.clock().nowNanos();
    recorder.joinRequested(room, runNanos);
    recorder.subscribed(room, ClientHistory.UNKNOWN_NODE, resumed, false, runNanos);
  }

  private void command(String action, Membership room) {
    String line =
        ResultJson.MAPPER
            .createObjectNode()
            .put("client", number())
            .put("do", action)
            .put("room", room.roomName())
            .toString();
    trace.add("sent", line);
    commands.accept(line);
  }

  private void onUp(boolean resumed) {
    if (up) {
      throw new ClientProgramException(
          "reported \"up\" twice for client " + number() + ", with no \"down\" between");
    }
    long now = systemNanos.getAsLong();
    // A message that is nearer to the last "down" belongs to the connection that ended there.
    if (!early.isEmpty()
        && now - firstEarlyNanos > Math.min(MAX_EARLY_NANOS, firstEarlyNanos - changedNanos)) {
      throw messageWhileDown();
    }
    up = true;
    changedNanos = now;
    failures = 0;
    dropped = drops > 0;
    recorder.connected(ClientHistory.UNKNOWN_NODE, resumed, context.clock().nowNanos());
    recorder.active().forEach(room -> subscribe(room, resumed));
    early.forEach(this::record);
    early.clear();
  }

  /** A {@code down} of a client that is down already is a failed attempt to connect. */
  private void onDown(String reason) {
    requireNoEarlyMessage();
    String text = reason.isEmpty() ? "the client program gave no reason" : context.sanitize(reason);
    long now = systemNanos.getAsLong();
    long runNanos = context.clock().nowNanos();
    long ageNanos = now - changedNanos;
    changedNanos = now;
    lastFailure = "the client program reported \"down\": " + text;
    if (up) {
      up = false;
      recorder.disconnected(
          dropped ? CloseReason.LEFT : CloseReason.byNobody(text), runNanos, ageNanos);
    } else if (!dropped || (drops == 0 && now - dropEndedNanos > DROP_GRACE_NANOS)) {
      failures++;
      recorder.refused(
          ClientHistory.UNKNOWN_NODE, CloseReason.refused(null, text), runNanos, ageNanos);
    }
  }

  private void onDelivery(EventLine event) {
    boolean isGap = event.kind() == EventLine.Kind.GAP;
    if (isGap && !event.room().isEmpty() && !recorder.knows(event.room())) {
      throw new ClientProgramException(
          "reported a gap in a room that client " + number() + " is not in");
    }
    if (up || (isGap && early.isEmpty())) {
      record(event);
      return;
    }
    long now = systemNanos.getAsLong();
    if (early.isEmpty()) {
      firstEarlyNanos = now;
      earlyChars = 0;
    }
    earlyChars += event.text().length();
    if (now - firstEarlyNanos > MAX_EARLY_NANOS || earlyChars > MAX_EARLY_CHARS) {
      throw messageWhileDown();
    }
    early.add(event);
  }

  private void record(EventLine event) {
    long runNanos = context.clock().nowNanos();
    if (event.kind() == EventLine.Kind.GAP) {
      recorder.gap(
          recorder.in(event.room()), event.text().isEmpty() ? "notice" : event.text(), runNanos);
      return;
    }
    byte[] data = event.text().getBytes(UTF_8);
    for (int at = -1; (at = context.marker().indexIn(data, at + 1, data.length)) >= 0; ) {
      long identity = context.marker().find(data, at, data.length);
      Membership room = recorder.addresseeOf(identity);
      if (room == null) {
        recorder.arrivedForeign(identity);
      } else {
        recorder.arrived(room, identity, data, 0, at, data.length, runNanos);
      }
      lag.onReported(identity);
    }
  }

  private long messagesDue() {
    Schedule schedule = context.schedule();
    long nowNanos = context.clock().nowNanos();
    // Each room has probes, and a server may send a room's messages from before the client joined.
    return recorder
        .plannedRooms()
        .flatMap(
            room ->
                IntStream.range(0, schedule.publishers())
                    .map(publisher -> schedule.track(room, publisher)))
        .mapToLong(
            track ->
                schedule.firstDueFrom(track, nowNanos) + (context.sharesConnections() ? 1L : 0))
        .sum();
  }

  private ClientProgramException messageWhileDown() {
    return new ClientProgramException(
        "reported a message for client " + number() + ", which was not \"up\"");
  }
}
