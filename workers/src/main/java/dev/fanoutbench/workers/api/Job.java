package dev.fanoutbench.workers.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.workers.consume.JobDelivery;
import dev.fanoutbench.workers.stream.DeadLetter;
import dev.fanoutbench.workers.stream.StreamEntry;
import java.util.Map;
import java.util.Optional;

/** One delivery of a stream's entry, whichever program added it. */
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

  /** The entry's ID; empty over Pub/Sub. */
  public String id() {
    return entry.id();
  }

  /** How often Redis has given it to the group, this time included, and outages not. */
  public int deliveries() {
    return deliveries;
  }

  /**
   * What tells it from every other job of its queue: the field {@code job-key}, or if that is
   * missing or empty, its stream and first ID.
   */
  public String key() {
    return new String(keyBytes(), UTF_8);
  }

  /** The field {@code entity}; empty if there is none. */
  public String entity() {
    return entry.text(StreamEntry.ENTITY).orElse("");
  }

  /** The field {@code data}; empty if there is none. */
  public String data() {
    return entry.text(StreamEntry.DATA).orElse("");
  }

  /** Every field, read as UTF-8. */
  public Map<String, String> fields() {
    return entry.texts();
  }

  /** A field as Redis holds it. */
  public Optional<byte[]> bytes(String field) {
    return entry.bytes(field).map(byte[]::clone);
  }

  /** The queue's name, which is that of the stream unless the queue has partitions. */
  String queue() {
    return queue;
  }

  boolean hasOwnKey() {
    return entry.bytes(StreamEntry.KEY).filter(key -> key.length > 0).isPresent();
  }

  /** The key as Redis holds it, which need not be UTF-8. */
  byte[] keyBytes() {
    return hasOwnKey()
        ? entry.bytes(StreamEntry.KEY).orElseThrow()
        : (stream + "/" + entry.text(DeadLetter.FIRST_ID).orElse(id())).getBytes(UTF_8);
  }

  void report(Problem.Kind kind, String detail) {
    problems.add(kind, stream, id(), detail);
  }

  /** Returns how many tries of this delivery in a row have lost their database connection. */
  int countLostConnection() {
    return ++lostConnections;
  }

  void forgetLostConnections() {
    lostConnections = 0;
  }

  JobDelivery delivery() {
    return delivery;
  }
}
