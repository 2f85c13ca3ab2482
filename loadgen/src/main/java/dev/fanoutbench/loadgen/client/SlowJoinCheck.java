package dev.fanoutbench.loadgen.client;

import dev.fanoutbench.support.Units;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;

/**
 * Reports slow joins at the end of a run, since a server could look lossless by confirming none.
 */
public final class SlowJoinCheck {
  /** A join is slow if it takes this much longer than the quiet time. */
  private static final Duration MARGIN = Duration.ofSeconds(3);

  /** How promptly a client's joins were confirmed, from best to worst. */
  public enum Finding {
    PROMPT,
    SLOW,
    NEVER_CONFIRMED
  }

  private final LoadContext context;
  private final Duration limit;

  public SlowJoinCheck(LoadContext context) {
    this.context = context;
    this.limit = context.quiet().plus(MARGIN);
  }

  /** Returns the finding of a client's worst join. Call it on the client's thread. */
  public Finding examine(ClientRecorder client) {
    return client.all().stream().map(this::examine).max(Comparator.naturalOrder()).orElseThrow();
  }

  /** Adds the warnings for the clients' findings to the run's. */
  public void report(List<Finding> findings) {
    if (findings.contains(Finding.NEVER_CONFIRMED) && context.clock().faults().begun() == 0) {
      context
          .diagnostics()
          .invalidate(
              "with no fault, some joins were not confirmed for the whole of their stays, so what those clients missed cannot be counted");
    } else if (findings.stream().anyMatch(finding -> finding != Finding.PROMPT)) {
      context
          .diagnostics()
          .warn(
              "some joins took over "
                  + Units.format(limit)
                  + " to be confirmed, and the messages of that time were not owed");
    }
  }

  private Finding examine(Membership room) {
    long endNanos = Math.min(room.plan.leaveNanos(), context.schedule().lengthNanos());
    long begunNanos = Math.max(0, room.log.stay().owedFromNanos());
    if (Math.min(begunNanos, endNanos) - limit.toNanos() <= room.firstRequestNanos) {
      return Finding.PROMPT;
    }
    return begunNanos >= endNanos ? Finding.NEVER_CONFIRMED : Finding.SLOW;
  }
}
