package dev.fanoutbench.checker.history;

import java.util.BitSet;
import java.util.Optional;
import java.util.Set;

/**
 * A fault that happened.
 *
 * @param dataRisk present if Redis may have lost writes by it
 */
public record FaultEvent(
    String description,
    long fromNanos,
    long toNanos,
    Optional<DataRisk> dataRisk,
    Scope scope,
    Set<Effect> effects) {
  /** What a fault does to connections, which decides the closes that it can explain. */
  public enum Effect {
    /** Clients close their own connections. */
    DROPS_CLIENTS,
    /** Clients read slowly, or not at all. */
    THROTTLES_CLIENTS,
    /** Traffic is held up, so heartbeats can go unanswered. */
    HOLDS_TRAFFIC,
    /** The fault is on the links between nodes and Redis. */
    HITS_REDIS_LINK
  }

  /** A fault that has none of the effects. */
  public FaultEvent(
      String description, long fromNanos, long toNanos, Optional<DataRisk> dataRisk, Scope scope) {
    this(description, fromNanos, toNanos, dataRisk, scope, Set.of());
  }

  /** A fault that can reach every client. */
  public FaultEvent(String description, long fromNanos, long toNanos, Optional<DataRisk> dataRisk) {
    this(description, fromNanos, toNanos, dataRisk, Scope.ALL);
  }

  /** The streams on either side of the fault, which tell what it took from what trimming did. */
  public record DataRisk(RetentionSnapshot before, RetentionSnapshot after) {}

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
