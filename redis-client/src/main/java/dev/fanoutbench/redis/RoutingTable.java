package dev.fanoutbench.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An immutable snapshot of which master serves which key. */
final class RoutingTable {
  private static final int SLOTS = 16_384;

  /** How a routing table was obtained. */
  enum Kind {
    /** One master has all keys, and any keys may share a command. */
    SINGLE,
    /** A cluster has listed its slots. */
    LISTED,
    /** The server is sharded and will not list its slots, so owners are learned from MOVED. */
    LEARNED
  }

  private final Kind kind;

  /** A single master, or the master of each slot. */
  private final ServerAddress[] owners;

  private final Set<ServerAddress> masters;

  private RoutingTable(Kind kind, ServerAddress... owners) {
    this.kind = kind;
    this.owners = owners;
    Set<ServerAddress> distinct = new LinkedHashSet<>();
    for (int slot = 0; slot < owners.length; slot++) {
      if (slot == 0 || !owners[slot].equals(owners[slot - 1])) {
        distinct.add(owners[slot]);
      }
    }
    this.masters = Collections.unmodifiableSet(distinct);
  }

  static RoutingTable single(ServerAddress master) {
    return new RoutingTable(Kind.SINGLE, master);
  }

  /**
   * Parses a reply to CLUSTER SLOTS. Unserved slots go to the first master, which answers them with
   * an error. Throws if no slot is served, as on a member that was removed from its cluster.
   */
  static RoutingTable listed(Reply slots, ServerAddress asked) {
    List<Reply> ranges =
        slots.list().stream().sorted(Comparator.comparing(range -> range.at(0).number())).toList();
    if (ranges.isEmpty()) {
      throw new RedisFailure(
          RedisFailure.Kind.REJECTED,
          asked + " knows no slots: it has left its cluster, or the cluster is not set up");
    }
    ServerAddress[] owners = new ServerAddress[SLOTS];
    Arrays.fill(owners, masterOf(ranges.get(0), asked));
    for (Reply range : ranges) {
      int end = (int) range.at(1).number() + 1;
      Arrays.fill(owners, (int) range.at(0).number(), end, masterOf(range, asked));
    }
    return new RoutingTable(Kind.LISTED, owners);
  }

  /** Returns a learned table with the same owners, as a first guess for a sharded server. */
  RoutingTable asLearned() {
    return kind == Kind.LEARNED ? this : new RoutingTable(Kind.LEARNED, ownersBySlot());
  }

  /** Returns a learned table in which a key's slot has this owner. */
  RoutingTable withOwner(String key, ServerAddress owner) {
    ServerAddress[] changed = ownersBySlot();
    changed[hashSlot(key)] = owner;
    return new RoutingTable(Kind.LEARNED, changed);
  }

  /** Returns a learned table in which {@code other} has the slots of {@code master}. */
  RoutingTable replacing(ServerAddress master, ServerAddress other) {
    ServerAddress[] changed = ownersBySlot();
    Arrays.setAll(changed, slot -> changed[slot].equals(master) ? other : changed[slot]);
    return new RoutingTable(Kind.LEARNED, changed);
  }

  Kind kind() {
    return kind;
  }

  Set<ServerAddress> masters() {
    return masters;
  }

  ServerAddress owner(String key) {
    return owners[slot(key)];
  }

  /** Returns a key's slot. Keys of one slot may share a command. */
  int slot(String key) {
    return isSharded() ? hashSlot(key) : 0;
  }

  boolean isSharded() {
    return kind != Kind.SINGLE;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RoutingTable that
        && kind == that.kind
        && Arrays.equals(owners, that.owners);
  }

  @Override
  public int hashCode() {
    return masters.hashCode();
  }

  private ServerAddress[] ownersBySlot() {
    ServerAddress[] copy = Arrays.copyOf(owners, SLOTS);
    Arrays.fill(copy, owners.length, SLOTS, owners[0]);
    return copy;
  }

  private static ServerAddress masterOf(Reply range, ServerAddress asked) {
    Reply host = range.at(2).at(0);
    return new ServerAddress(
        host.isNil() || host.text().isEmpty() ? asked.host() : host.text(),
        (int) range.at(2).at(1).number());
  }

  private static int hashSlot(String key) {
    return crc16(HashTag.of(key).orElse(key)) % SLOTS;
  }

  private static int crc16(String key) {
    int crc = 0;
    for (byte each : key.getBytes(UTF_8)) {
      crc ^= (each & 0xFF) << 8;
      for (int bit = 0; bit < 8; bit++) {
        crc = ((crc << 1) ^ ((crc & 0x8000) == 0 ? 0 : 0x1021)) & 0xFFFF;
      }
    }
    return crc;
  }
}
