package dev.fanoutbench.impl.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Set;

/** Which master serves which key, at one moment. */
final class Layout {
  private static final int SLOTS = 16_384;

  /** A single master, or the master of each slot. */
  private final Address[] owners;

  private final Set<Address> masters;

  private Layout(Address... owners) {
    this.owners = owners;
    this.masters = Set.copyOf(Arrays.asList(owners));
  }

  static Layout single(Address master) {
    return new Layout(master);
  }

  /** From a reply to CLUSTER SLOTS. Unserved slots go to the server asked, which then says so. */
  static Layout cluster(Reply slots, Address asked) {
    Address[] owners = new Address[SLOTS];
    Arrays.fill(owners, asked);
    for (Reply range : slots.list()) {
      Reply host = range.at(2).at(0);
      Address master =
          new Address(
              host.isNil() || host.text().isEmpty() ? asked.host() : host.text(),
              (int) range.at(2).at(1).number());
      Arrays.fill(owners, (int) range.at(0).number(), (int) range.at(1).number() + 1, master);
    }
    return new Layout(owners);
  }

  boolean isCluster() {
    return owners.length > 1;
  }

  Set<Address> masters() {
    return masters;
  }

  Address owner(String key) {
    return owners[slot(key)];
  }

  /** Keys of one slot may share a command. */
  int slot(String key) {
    return isCluster() ? crc16(HashTag.of(key).orElse(key)) % SLOTS : 0;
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
