package dev.fanoutbench.checker.delivery;

import java.util.List;

/**
 * The parameters of a {@link Simulation} of one room. One message is due in each tick.
 *
 * @param retention how many entries the stream keeps
 * @param readEvery the ticks from one reading of the stream's oldest entry to the next
 * @param flushes the ticks in which Redis loses everything
 */
record SimulatedRun(
    int publishers, int retention, int readEvery, List<Integer> flushes, List<Client> clients) {
  /** What a client receives when it reconnects. */
  enum Resume {
    /** The client sends no cursor. */
    NONE,
    REPLAYED,
    /** The client sends its cursor, but receives only new messages. */
    IGNORED
  }

  /** When a client's server sends a gap. */
  enum Gaps {
    WHEN_NEEDED,
    NEVER,
    AT_EVERY_RESUME
  }

  enum Disturbance {
    AWAY,
    /** The client is away twice, and receives nothing on the connection in between. */
    AWAY_TWICE,
    /** After the reconnect, the server sends one message and then stalls. */
    AWAY_THEN_STALLED,
    /** The server reads nothing. */
    STALLED,
    /** The server reads nothing, and then the connection breaks. */
    STALLED_THEN_AWAY,
    /** The server reads messages and discards them. */
    DISCARDED
  }

  /** A calm period and then a disturbance, which is recorded as a fault if {@code injected}. */
  record Episode(int calmTicks, Disturbance disturbance, int ticks, boolean injected) {}

  record Client(Resume resume, Gaps gaps, List<Episode> episodes) {}
}
