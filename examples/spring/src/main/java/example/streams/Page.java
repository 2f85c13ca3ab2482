package example.streams;

import java.util.List;

/**
 * Consecutive entries of a room's stream.
 *
 * @param gap whether entries may be missing between the requested cursor and this page
 * @param start the ID that the entries follow; without a gap, the requested cursor
 */
record Page(boolean gap, String start, List<Entry> entries) {
  static final int MAX_ENTRIES = 100;

  record Entry(String id, String text) {}
}
