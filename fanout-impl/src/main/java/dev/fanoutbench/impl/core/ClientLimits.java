package dev.fanoutbench.impl.core;

import java.time.Duration;
import java.util.Set;

/**
 * What a node allows its clients.
 *
 * @param maxFrameBytes the largest text that a client may send
 * @param clientBufferBytes how much may wait for a client that does not read
 * @param pingInterval how often a client is pinged, and how long it has to answer
 * @param origins the sites whose pages may connect; if there are none, any may
 */
public record ClientLimits(
    int maxFrameBytes,
    int clientBufferBytes,
    Duration pingInterval,
    NodeCapacity capacity,
    Set<Origin> origins) {

  /** With the default capacity, for any origin. */
  public ClientLimits(int maxFrameBytes, int clientBufferBytes, Duration pingInterval) {
    this(maxFrameBytes, clientBufferBytes, pingInterval, NodeCapacity.DEFAULT, Set.of());
  }

  /** Whether a request with this {@code Origin} header may connect. */
  public boolean allowsOrigin(String header) {
    return origins.isEmpty() || Origin.tryParse(header).filter(origins::contains).isPresent();
  }
}
