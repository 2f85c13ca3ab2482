package dev.fanoutbench.checker.delivery;

import java.util.List;

/**
 * A made-up run in one room, which {@link Simulation} plays. One message is due in each tick.
 *
 * @param retention how many entries the stream keeps
 * @param readEvery the ticks from one reading of the stream's oldest entry to the next
 * @param flushes the ticks in which Redis loses everything
 */
record SimulatedRun(
    int publishers, int retention, int readEvery, List<Integer> flushes, List<Client> clients) {
  /** What a client gets when it comes back. */
  enum Resume {
    /** It hands in no cursor. */
    NONE,
    REPLAYED,
    /** It hands in its cursor, and gets only new messages. */
    IGNORED
  }

  /** When its server sends a gap. */
  enum Gaps {
    WHEN_NEEDED,
    NEVER,
    AT_EVERY_RESUME
  }

  enum Trouble {
    AWAY,
    /** In the middle, it has a connection on which nothing comes. */
    AWAY_TWICE,
    /** Once it is back, its server sends one message and then stalls. */
    AWAY_THEN_STALLED,
    /** Its server reads nothing. */
    STALLED,
    /** Its server reads nothing, and then the connection breaks. */
    STALLED_THEN_AWAY,
    /** Its server reads messages and throws them away. */
    DISCARDED
  }

  /** {@code injected} if the harness knows of the trouble as a fault. */
  record Episode(int calmTicks, Trouble trouble, int ticks, boolean injected) {}

  record Client(Resume resume, Gaps gaps, List<Episode> episodes) {}
}
