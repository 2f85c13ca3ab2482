package dev.fanoutbench.chaos.fault;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.testbed.run.RunWarnings;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Reports the faults that had no effect. Such a fault invalidates the run, unless it was drawn from
 * a random mix after another fault, which may have removed what it would hit. Thread-safe.
 */
public final class IneffectiveFaultDetector {
  /** A fault on clients. Only their histories can show whether it affected any of them. */
  private record ClientFault(
      String description, BitSet clients, long fromNanos, long toNanos, boolean tolerated) {
    boolean affected(ClientHistory client) {
      return clients.get(client.client())
          && client.connections().stream()
              .anyMatch(each -> each.fromNanos() <= toNanos && each.toNanos() >= fromNanos);
    }
  }

  private final RunWarnings diagnostics;
  private final List<ClientFault> unconfirmed = new ArrayList<>();

  /** The number of faults that have started and are not known to be ineffective. */
  private int effective;

  public IneffectiveFaultDetector(RunWarnings diagnostics) {
    this.diagnostics = diagnostics;
  }

  /** Reports each fault on clients during which none of its clients was connected. */
  public synchronized void checkAgainst(Iterable<ClientHistory> clients) {
    for (var each = clients.iterator(); !unconfirmed.isEmpty() && each.hasNext(); ) {
      ClientHistory client = each.next();
      unconfirmed.removeIf(fault -> fault.affected(client));
    }
    unconfirmed.forEach(
        fault -> report(fault.description, "none of these clients was connected", fault.tolerated));
  }

  synchronized void faultBegins() {
    effective++;
  }

  /** Reports that a fault which has started had no effect. */
  synchronized void reportIneffective(String description, String reason, boolean drawn) {
    effective--;
    report(description, reason, drawn && effective > 0);
  }

  synchronized void addClientFault(
      BitSet clients, String description, long fromNanos, long toNanos, boolean drawn) {
    unconfirmed.add(
        new ClientFault(description, clients, fromNanos, toNanos, drawn && effective > 1));
  }

  private void report(String description, String reason, boolean excused) {
    String message = "\"" + description + "\" touched nothing: " + reason;
    if (excused) {
      diagnostics.warn(message + "; it was drawn at random, after other faults");
    } else {
      diagnostics.invalidate(message);
    }
  }
}
