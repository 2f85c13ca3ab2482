package dev.fanoutbench.benchmark;

/**
 * What a benchmark's text says: its place in its room, and when it was due.
 *
 * @param number counted from 0
 */
record Stamp(int number, long dueNanos) {
  private static final int TEXT_BYTES = 128;
  private static final String DATA = "\"data\":\"";

  static Stamp inFrame(String frame) {
    int start = frame.indexOf(DATA) + DATA.length();
    int middle = frame.indexOf(' ', start);
    return new Stamp(
        Integer.parseInt(frame, start, middle, 10),
        Long.parseLong(frame, middle + 1, frame.indexOf(' ', middle + 1), 10));
  }

  String text() {
    String start = number + " " + dueNanos + " ";
    return start + "x".repeat(TEXT_BYTES - start.length());
  }
}
