package dev.fanoutbench.workers.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.workers.consume.JobDelivery;
import dev.fanoutbench.workers.stream.DeadLetter;
import dev.fanoutbench.workers.stream.StreamEntry;
import java.util.Map;
import java.util.Optional;

/** One delivery of a stream entry or Pub/Sub message, which any program may have sent. */
public final class Job {
  private final String queue;
  private final String stream;
  private final String group;
  private final StreamEntry entry;
  private final JobDelivery delivery;
  private final int deliveries;
  private final ProblemReporter problems;
  private int lostConnections;

  Job(
      String queue,
      String stream,
      String group,
      StreamEntry entry,
      JobDelivery delivery,
      ProblemReporter problems) {
    this.problems = problems;
    this.queue = queue;
    this.stream = stream;
    this.group = group;
    this.entry = entry;
    this.delivery = delivery;
    this.deliveries = delivery.number();
  }

  public String stream() {
    return stream;
  }

  public String group() {
    return group;
  }

  /** Returns the stream entry's ID, or an empty string over Pub/Sub. */
  public String id() {
    return entry.id();
  }

  /**
   * Returns how often Redis has delivered the job to the group, including this delivery and
   * excluding those that met an outage.
   */
  public int deliveries() {
    return deliveries;
  }

  /**
   * Returns the key that identifies the job within its queue: the field {@code job-key} or, if that
   * is missing or empty, the job's stream and original entry ID.
   */
  public String key() {
    return new String(keyBytes(), UTF_8);
  }

  /** Returns the field {@code entity}, or an empty string if it is missing. */
  public String entity() {
    return entry.text(StreamEntry.ENTITY).orElse("");
  }

  /** Returns the field {@code data}, or an empty string if it is missing. */
  public String data() {
    return entry.text(StreamEntry.DATA).orElse("");
  }

  /** Returns all fields, decoded as UTF-8. */
  public Map<String, String> fields() {
    return entry.texts();
  }

  /** Returns a copy of a field's raw bytes. Empty if the field is missing. */
  public Optional<byte[]> bytes(String field) {
    return entry.bytes(field).map(byte[]::clone);
  }

  /** Returns the queue's name, which is the stream's name unless the queue has partitions. */
  String queue() {
    return queue;
  }

  boolean hasOwnKey() {
    return entry.bytes(StreamEntry.KEY).filter(key -> key.length > 0).isPresent();
  }

  /** Returns the key's raw bytes, which need not be UTF-8. */
  byte[] keyBytes() {
    return hasOwnKey()
        ? entry.bytes(StreamEntry.KEY).orElseThrow()
        : (stream + "/" + entry.text(DeadLetter.FIRST_ID).orElse(id())).getBytes(UTF_8);
  }

  void report(Problem.Kind kind, String detail) {
    problems.add(kind, stream, id(), detail);
  }

  /** Counts a lost database connection, and returns how many this delivery has lost in a row. */
  int countLostConnection() {
    return ++lostConnections;
  }

  void resetLostConnections() {
    lostConnections = 0;
  }

  JobDelivery delivery() {
    return delivery;
  }
}
