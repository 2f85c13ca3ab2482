package dev.fanoutbench.checker.history;

import java.util.BitSet;
import java.util.Optional;
import java.util.Set;

/**
 * A fault that was injected during a run.
 *
 * @param dataRisk present if the fault may have made Redis lose writes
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
    /** Traffic is delayed, so heartbeats can go unanswered. */
    HOLDS_TRAFFIC,
    /** The fault is on the links between nodes and Redis. */
    HITS_REDIS_LINK
  }

  /** Creates a fault that has no {@link Effect}. */
  public FaultEvent(
      String description, long fromNanos, long toNanos, Optional<DataRisk> dataRisk, Scope scope) {
    this(description, fromNanos, toNanos, dataRisk, scope, Set.of());
  }

  /** Creates a fault that can affect every client. */
  public FaultEvent(String description, long fromNanos, long toNanos, Optional<DataRisk> dataRisk) {
    this(description, fromNanos, toNanos, dataRisk, Scope.ALL);
  }

  /** The streams before and after the fault, which separate its losses from trimming. */
  public record DataRisk(RetentionSnapshot before, RetentionSnapshot after) {}

  /** The clients that can lose a message to a fault. */
  public interface Scope {
    Scope ALL = (client, node) -> true;

    /** The scope of a fault on the publishers' side, or of one that only adds a node. */
    Scope NONE = (client, node) -> false;

    /** Whether the fault can affect a client while it is connected to the named node. */
    boolean includes(int client, String node);

    static Scope ofClients(BitSet clients) {
      return (client, node) -> clients.get(client);
    }

    /**
     * Matches nodes by their original names. A renamed node has a suffix after a dot. An unknown
     * node may be one of them, and so matches too.
     */
    static Scope ofNodes(Set<String> names) {
      return (client, node) ->
          node.equals(ClientHistory.UNKNOWN_NODE) || names.contains(node.split("\\.", 2)[0]);
    }
  }
}
