package dev.fanoutbench.loadgen.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.checker.history.PublishOutcome;
import dev.fanoutbench.infra.template.Template;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/**
 * Stands in for a client, and lists what a protocol does with it. A message is {@code Zq} and a
 * digit. In frames and events, a single quote stands for a double one.
 */
final class RecordingContext implements ProtocolContext {
  private static final BytePattern MARKER = new BytePattern("Zq");

  final Protocol.Handler handler;
  final Map<Duration, Runnable> timers = new HashMap<>();
  String cursor;
  String join;
  private final List<String> events = new ArrayList<>();
  private final Map<String, String> placeholders =
      new HashMap<>(Map.of("room", "r1", "client", "7"));
  private boolean subscribed;

  RecordingContext(Protocol protocol) {
    handler = protocol.newHandler(this);
  }

  static Template template(String text) {
    return Template.of(text.replace('\'', '"'));
  }

  static JsonTemplate json(String text) {
    byte[] bytes = text.replace('\'', '"').getBytes(UTF_8);
    return new JsonTemplate(Json.read(bytes, 0, bytes.length), Map.of());
  }

  static MessageReader resuming(String cursorPattern) {
    return new MessageReader(
        Optional.of(new CursorPattern(cursorPattern.replace('\'', '"'))),
        Optional.empty(),
        Optional.of(new BytePattern("GAP")));
  }

  /** Opens a new connection, and returns the events since the last call. */
  List<String> open(String... frames) {
    subscribed = false;
    timers.clear();
    handler.connectOptions();
    handler.onOpen();
    return receive(frames);
  }

  /**
   * Delivers frames, each from the middle of a buffer, and returns the events since the last call.
   */
  List<String> receive(String... frames) {
    for (String frame : frames) {
      byte[] bytes = ("Zq0" + frame.replace('\'', '"') + "Zq0").getBytes(UTF_8);
      handler.onData(bytes, 3, bytes.length - 3);
    }
    List<String> recent = events.stream().map(event -> event.replace('"', '\'')).toList();
    events.clear();
    return recent;
  }

  /** Delivers a stream of text in pieces of random sizes. */
  List<String> receiveInPieces(String stream, long seed) {
    Random random = new Random(seed);
    byte[] bytes = stream.replace('\'', '"').getBytes(UTF_8);
    for (int at = 0, end; at < bytes.length; at = end) {
      end = Math.min(bytes.length, at + 1 + random.nextInt(20));
      handler.onData(bytes, at, end);
    }
    return receive();
  }

  List<String> fire(Duration interval) {
    timers.get(interval).run();
    return receive();
  }

  @Override
  public boolean resumes() {
    return true;
  }

  @Override
  public String cursor() {
    return cursor;
  }

  @Override
  public int findMarker(byte[] bytes, int from, int to) {
    return MARKER.indexIn(bytes, from, to);
  }

  @Override
  public String roomName() {
    return "r1";
  }

  @Override
  public void onReady() {
    handler.joinRoom();
  }

  @Override
  public boolean isSubscribed() {
    return subscribed;
  }

  @Override
  public String fill(Template template, Map<String, String> more) {
    return template.fill(placeholders, Map.of("cursor", requireNonNullElse(cursor, "")), more);
  }

  @Override
  public void capture(String placeholder, String value) {
    placeholders.put(placeholder, value);
  }

  @Override
  public void send(String frame) {
    events.add("sent " + frame);
  }

  @Override
  public Optional<String> joinFrame() {
    return Optional.ofNullable(join).map(text -> fill(template(text)));
  }

  @Override
  public void repeat(Duration interval, Runnable task) {
    timers.put(interval, task);
  }

  @Override
  public void closeAfterSilence(Duration limit) {
    events.add("silence " + limit.toMillis());
  }

  @Override
  public void setReconnectDelay(Duration delay) {
    events.add("delay " + delay.toMillis());
  }

  @Override
  public void reconnectNow() {
    events.add("reconnect");
  }

  @Override
  public void disconnect(String reason) {
    events.add("client closed: " + reason);
  }

  @Override
  public void onDisconnectPacket(String packet) {
    events.add("server closed: " + packet);
  }

  @Override
  public void onServerError(String text) {
    events.add("error: " + text);
  }

  @Override
  public void onPublishOutcome(String id, PublishOutcome outcome) {
    if (!id.isEmpty()) {
      events.add(id + " " + outcome);
    }
  }

  @Override
  public void onSubscribed(String given) {
    if (!subscribed) {
      subscribed = true;
      cursor = given;
      events.add("subscribed");
    }
  }

  @Override
  public void onId(byte[] bytes, int from, int to) {
    cursor = from == to ? null : new String(bytes, from, to - from, UTF_8);
  }

  @Override
  public void onMessage(byte[] bytes, int from, int to) {
    events.add(new String(bytes, from, 3, UTF_8));
  }

  @Override
  public void onGap(String reason) {
    events.add("gap");
  }
}
