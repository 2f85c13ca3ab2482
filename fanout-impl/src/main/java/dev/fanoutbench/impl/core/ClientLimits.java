package dev.fanoutbench.impl.core;

import java.time.Duration;
import java.util.Set;

/**
 * The limits that a node enforces on its clients.
 *
 * @param maxFrameBytes the largest message that a client may send
 * @param clientBufferBytes how many bytes may be queued for a client that does not read
 * @param pingInterval the interval between pings, and the pong timeout
 * @param origins the origins whose pages may connect; empty to allow all
 */
public record ClientLimits(
    int maxFrameBytes,
    int clientBufferBytes,
    Duration pingInterval,
    int roomsPerClient,
    NodeCapacity capacity,
    Set<Origin> origins) {

  /** Whether a request with this {@code Origin} header may connect. */
  public boolean allowsOrigin(String header) {
    return origins.isEmpty() || Origin.tryParse(header).filter(origins::contains).isPresent();
  }
}
