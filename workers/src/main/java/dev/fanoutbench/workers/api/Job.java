package dev.fanoutbench.workers.api;

import dev.fanoutbench.workers.consume.Delivery;
import dev.fanoutbench.workers.stream.DeadLetter;
import dev.fanoutbench.workers.stream.Entry;
import java.util.Map;
import java.util.Optional;

/** One delivery of a stream's entry, whichever program added it. */
public final class Job {
  private final String queue;
  private final String stream;
  private final String group;
  private final Entry entry;
  private final Delivery delivery;
  private final int deliveries;

  Job(String queue, String stream, String group, Entry entry, Delivery delivery) {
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
   * What tells it from every other job: the field {@code job-key}, or else its stream and first ID.
   */
  public String key() {
    return entry
        .text(Entry.KEY)
        .orElseGet(() -> stream + "/" + entry.text(DeadLetter.FIRST_ID).orElse(id()));
  }

  /** The field {@code entity}; empty if there is none. */
  public String entity() {
    return entry.text(Entry.ENTITY).orElse("");
  }

  /** The field {@code data}; empty if there is none. */
  public String data() {
    return entry.text(Entry.DATA).orElse("");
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

  Delivery delivery() {
    return delivery;
  }
}
