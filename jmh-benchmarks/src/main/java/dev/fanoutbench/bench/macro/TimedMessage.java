package dev.fanoutbench.bench.macro;

/** The payload of a benchmark message: its number in its room, from 0, and when it was due. */
record TimedMessage(int number, long dueNanos) {
  private static final int TEXT_BYTES = 128;
  private static final String DATA = "\"data\":\"";

  static TimedMessage inFrame(String frame) {
    int start = frame.indexOf(DATA) + DATA.length();
    int middle = frame.indexOf(' ', start);
    return new TimedMessage(
        Integer.parseInt(frame, start, middle, 10),
        Long.parseLong(frame, middle + 1, frame.indexOf(' ', middle + 1), 10));
  }

  String text() {
    String start = number + " " + dueNanos + " ";
    return start + "x".repeat(TEXT_BYTES - start.length());
  }
}
