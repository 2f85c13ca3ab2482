package dev.fanoutbench.testbed.ledger;

import java.util.BitSet;
import java.util.Optional;
import java.util.Set;

/**
 * A fault that happened.
 *
 * @param dataRisk present if Redis may have lost writes by it
 */
public record Incident(
    String description, long fromNanos, long toNanos, Optional<DataRisk> dataRisk, Scope scope) {
  /** A fault that can reach every client. */
  public Incident(String description, long fromNanos, long toNanos, Optional<DataRisk> dataRisk) {
    this(description, fromNanos, toNanos, dataRisk, Scope.ALL);
  }

  /** The streams on either side of the fault, which tell what it took from what trimming did. */
  public record DataRisk(Census before, Census after) {}

  /** The clients whom a fault can cost a message. */
  public interface Scope {
    Scope ALL = (client, node) -> true;

    /** Of a fault on the side of the publishers, or one that only adds a node. */
    Scope NONE = (client, node) -> false;

    /** {@code node} is the name of the one that the client was on. */
    boolean includes(int client, String node);

    static Scope ofClients(BitSet clients) {
      return (client, node) -> clients.get(client);
    }

    /** By their first names; a node that is renamed gets a suffix after a dot. */
    static Scope ofNodes(Set<String> names) {
      return (client, node) -> names.contains(node.split("\\.", 2)[0]);
    }
  }
}
