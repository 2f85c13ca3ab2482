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
import dev.fanoutbench.loadgen.client.RecordedClient;
import dev.fanoutbench.loadgen.transport.ServerTextSanitizer;
import dev.fanoutbench.reports.result.CompressionUse;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/**
 * One client of the user's program. It checks that the client's events are in a possible order, and
 * records them. Guarded by its pool's lock.
 */
final class ProgramClient implements RecordedClient {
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
      LongSupplier systemNanos) {
    this.context = context;
    this.recorder = recorder;
    this.trace = trace;
    this.lag = lag;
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

  @Override
  public boolean isSubscribed() {
    return up;
  }

  @Override
  public JoinProgress.Problem problem() {
    return new JoinProgress.Problem(SetupStep.CONNECT, failures, lastFailure, lastFrames());
  }

  @Override
  public String lastFrames() {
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

  private void onUp(boolean resumed) {
    if (up) {
      throw new ClientProgramException(
          "reported \"up\" twice for client " + log().client() + ", with no \"down\" between");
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
    early.forEach(this::record);
    early.clear();
  }

  /** A {@code down} of a client that is down already is a failed attempt to connect. */
  private void onDown(String reason) {
    requireNoEarlyMessage();
    String text =
        reason.isEmpty()
            ? "the client program gave no reason"
            : ServerTextSanitizer.sanitize(reason, context.config().secrets());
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
    if (isGap
        && !event.room().isEmpty()
        && !event.room().equals(context.rooms().get(log().room()))) {
      throw new ClientProgramException(
          "reported a gap in a room that client " + log().client() + " is not in");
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
      recorder.gap(event.text().isEmpty() ? "notice" : event.text(), runNanos);
      return;
    }
    byte[] data = event.text().getBytes(UTF_8);
    for (int at = -1; (at = context.marker().indexIn(data, at + 1, data.length)) >= 0; ) {
      recorder.arrived(data, 0, at, data.length, runNanos);
      lag.onReported(context.marker().find(data, at, data.length));
    }
  }

  private long messagesDue() {
    Schedule schedule = context.schedule();
    long nowNanos = context.clock().nowNanos();
    return IntStream.range(0, schedule.publishers())
        .mapToLong(
            publisher -> schedule.firstDueFrom(schedule.track(log().room(), publisher), nowNanos))
        .sum();
  }

  private ClientProgramException messageWhileDown() {
    return new ClientProgramException(
        "reported a message for client " + log().client() + ", which was not \"up\"");
  }
}
