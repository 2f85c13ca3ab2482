package dev.fanoutbench.loadgen.protocol;

import java.util.Arrays;

/** Reassembles the records of a protocol that may split or batch them across reads. */
final class RecordBuffer {
  private static final byte[] NOTHING = {};

  /** Handles one record. */
  interface Decoder {
    /** Returns where the next record starts, or {@code from} if this one is not complete. */
    int decode(byte[] bytes, int from, int to);
  }

  private final ProtocolContext context;
  private final Decoder decoder;
  private byte[] unfinished = NOTHING;
  private int length;

  RecordBuffer(ProtocolContext context, Decoder decoder) {
    this.context = context;
    this.decoder = decoder;
  }

  /** Drops what a previous connection left unfinished. */
  void clear() {
    unfinished = NOTHING;
    length = 0;
  }

  void read(byte[] bytes, int from, int to) {
    if (length == 0) {
      append(bytes, decodeAll(bytes, from, to), to);
    } else {
      append(bytes, from, to);
      int rest = decodeAll(unfinished, 0, length);
      length -= rest;
      System.arraycopy(unfinished, rest, unfinished, 0, length);
    }
    if (length > Protocol.MAX_MESSAGE_BYTES) {
      clear();
      context.disconnect("the server sent a message of over 16 MB");
    }
  }

  private int decodeAll(byte[] bytes, int from, int to) {
    int at = from;
    for (int next; at < to && (next = decoder.decode(bytes, at, to)) > at; ) {
      at = next;
    }
    return at;
  }

  private void append(byte[] bytes, int from, int to) {
    int needed = length + to - from;
    if (needed > unfinished.length) {
      unfinished = Arrays.copyOf(unfinished, Math.max(needed, 2 * unfinished.length));
    }
    System.arraycopy(bytes, from, unfinished, length, to - from);
    length = needed;
  }
}
